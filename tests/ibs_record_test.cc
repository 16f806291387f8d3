// `ibs probe` and `ibs record`, on made-up machines.

#include <string>
#include <string_view>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;

// Makes up a Zen 5 in the folder m, with Linux 6.15 and a perf that is never run. Then come
// `changes`.
std::string OnMachine(std::string_view changes, std::string_view arguments) {
  return absl::StrCat(R"(rm -rf m; k=m/proc/sys/kernel d=m/sys/bus/event_source/devices
    mkdir -p $k m/proc/self m/bin $d/ibs_{op,fetch}/{format,caps}
    printf 'vendor_id\t: AuthenticAMD\ncpu family\t: 26\nmodel\t\t: 2\nmodel name\t: Made up\nflags\t\t: fpu ibs\n\n' >m/proc/cpuinfo
    printf 'CapEff:\t0000000000000000\n' >m/proc/self/status
    echo 6.15.0 >$k/osrelease; echo 0 | tee $k/perf_event_paranoid >$k/kptr_restrict
    echo 11 | tee $d/ibs_{op,fetch}/type $d/ibs_op/format/{cnt_ctl,l3missonly,ldlat,swfilt} $d/ibs_op/caps/ldlat >$d/ibs_fetch/format/rand_en
    install /dev/null m/bin/perf; )",
                      changes, "\nPATH=$PWD/m/bin $root/tools/pmukit ibs ", arguments);
}

Outcome Probe(std::string_view changes) { return Shell(OnMachine(changes, "probe --root m")); }

Outcome DryRun(std::string_view changes, std::string_view arguments) {
  return Shell(OnMachine(changes, absl::StrCat("record --root m --dry-run ", arguments)));
}

TEST(IbsProbeTest, SaysWhatAMachineSamplesWith) {
  const json answer = json::parse(Out(OnMachine("", "probe --root m --format json")));
  EXPECT_EQ(answer["can_sample"], true);
  EXPECT_EQ(answer["generation"], "zen5");
  EXPECT_EQ(answer["pmus"][0]["options"], json({"cnt_ctl", "l3missonly", "ldlat", "swfilt"}));
  EXPECT_EQ(answer["pmus"][1]["name"], "ibs_fetch");
  EXPECT_EQ(answer["obstacles"], json::array());
}

TEST(IbsProbeTest, NamesEachCauseAndItsRemedy) {
  const std::pair<const char*, const char*> cases[] = {
      {"rm -r $d; sed -i s/AuthenticAMD/GenuineIntel/ m/proc/cpuinfo", "no AMD CPU"},
      {"rm -r $d; sed -i s/ibs/hypervisor/ m/proc/cpuinfo", "virtual machine, and its hypervisor"},
      {"rm -r $d; sed -i s/ibs// m/proc/cpuinfo", "firmware"},
      {"rm -r $d", "no ibs_op PMU"},
      {"rm m/bin/perf", "no perf on PATH"},
      {"rm $k/perf_event_paranoid", "CONFIG_PERF_EVENTS"},
      {"echo 3 >$k/perf_event_paranoid", "kernel.perf_event_paranoid=0"},
      {"echo 2 >$k/perf_event_paranoid; rm $d/*/format/swfilt", "perf_event_paranoid is 2"},
      {"echo 1 >$k/perf_event_paranoid; echo 6.1.0 >$k/osrelease", "perf_event_paranoid is 1"}};
  for (const auto& [changes, cause] : cases) {
    const Outcome outcome = Probe(changes);
    EXPECT_EQ(outcome.status, 1) << changes;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr(cause), HasSubstr("Remedy")));
    EXPECT_EQ(DryRun(changes, "-- true").status, 1) << changes;
  }
}

TEST(IbsProbeTest, ALimitIsToldButIsNoFailure) {
  const Outcome outcome = Probe("echo 2 | tee $k/perf_event_paranoid >$k/kptr_restrict");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("and not the kernel"), HasSubstr("kernel.kptr_restrict=0")));
  EXPECT_EQ(
      Probe("echo 4 >$k/perf_event_paranoid; echo CapEff: 4000000000 >m/proc/self/status").status,
      0);
}

TEST(IbsRecordTest, WritesTheLineForTheCpuAndTheKernel) {
  EXPECT_EQ(
      DryRun("", R"(-g --ldlat 256 -c 100001 -o 'a b' -- ./app '[1,2]' "it's" '' --help)").out,
      "perf record -e ibs_op/ldlat=256/ -c 100000 --sample-cpu --raw-samples -d --call-graph fp -o "
      "'a b' -- ./app '[1,2]' 'it'\\''s' '' --help\n");
  EXPECT_EQ(
      DryRun("", "--pmu fetch --rand-en").out,
      "perf record -e ibs_fetch/rand_en=1/ -c 250000 --sample-cpu --raw-samples -a -o perf.data\n");
  EXPECT_THAT(DryRun("", "--pid 7,9").out, HasSubstr(" -p 7,9 -o"));
  const Outcome unprivileged = DryRun("echo 2 >$k/perf_event_paranoid", "-- true");
  EXPECT_THAT(unprivileged.out, HasSubstr("ibs_op/swfilt=1/u"));
  EXPECT_THAT(unprivileged.err, HasSubstr("only user code"));
  const Outcome old = DryRun("echo 5.15.0 >$k/osrelease", "-- true");
  EXPECT_THAT(old.out, HasSubstr(" -a "));
  EXPECT_THAT(old.err, HasSubstr("before Linux 6.2"));
}

TEST(IbsRecordTest, RefusesWhatTheCpuOrTheKernelWould) {
  EXPECT_THAT(DryRun("rm $d/*/format/ldlat", "--ldlat 256").err, HasSubstr("does not take ldlat"));
  EXPECT_THAT(DryRun("rm $d/*/format/swfilt", "--exclude kernel").err,
              HasSubstr("does not take swfilt"));
  EXPECT_THAT(DryRun("", "--strmst").err, HasSubstr("needs zen6"));
  EXPECT_THAT(DryRun("echo 1 >$k/perf_event_paranoid", "").err, HasSubstr("only root"));
  EXPECT_EQ(DryRun("", "true").status, 2);
}

TEST(IbsRecordTest, WithoutIbsItOffersALabelledSoftwareClock) {
  EXPECT_THAT(DryRun("rm -r $d", "-- true").err, HasSubstr("--software-clock"));
  const Outcome outcome = DryRun("rm -r $d", "--software-clock -- true");
  EXPECT_EQ(outcome.out, "perf record -e cpu-clock -c 250000 --sample-cpu -o perf.data -- true\n");
  EXPECT_THAT(outcome.err, HasSubstr("not with IBS"));
  EXPECT_EQ(DryRun("", "--software-clock --l3missonly").status, 1);
}

TEST(IbsRecordTest, TellsOfLostSamples) {
  ibs::test::CaptureWriter writer(ibs::test::kZen4Machine);
  writer.AddSample(ibs::Pmu::kOp, {0x60000, 0x1000, 0, 0, 0, 0, 0, 0});
  writer.AddRecord(PERF_RECORD_LOST, ibs::perfdata::test::Words({501, 77}));
  WriteTestFile("made", writer.Bytes());
  const Outcome outcome =
      Shell(OnMachine(R"(printf '#!/bin/sh\n/bin/cp made perf.data\n' >m/bin/perf)",
                      "record --root m -- /bin/true"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("lost 77 samples"), HasSubstr("pmukit ibs report perf.data")));
}

}  // namespace
}  // namespace pmukit
