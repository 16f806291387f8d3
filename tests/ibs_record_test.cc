// `ibs probe` and `ibs record`, on made-up machines.

#include <cstdint>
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
using testing::Not;

// Makes up a Zen 5 in the folder m, with Linux 6.15 and a perf that does nothing. Then come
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
      {"echo 1 >$k/perf_event_paranoid; echo 6.1.0 >$k/osrelease; rm $d/*/format/{swfilt,ldlat}",
       "perf_event_paranoid is 1"}};
  for (const auto& [changes, cause] : cases) {
    const Outcome outcome = Probe(changes);
    EXPECT_EQ(outcome.status, 1) << changes;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr(cause), HasSubstr("Remedy")));
    EXPECT_EQ(DryRun(changes, "--pmu op -- true").status, 1) << changes;
  }
}

TEST(IbsProbeTest, ALimitIsToldButIsNoFailure) {
  const Outcome outcome = Probe("echo 2 | tee $k/perf_event_paranoid >$k/kptr_restrict");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out,
              AllOf(HasSubstr("and not the kernel"), HasSubstr("kernel.kptr_restrict=0")));
  EXPECT_EQ(
      Probe("echo 2 >$k/perf_event_paranoid; echo CapEff: 4000000000 >m/proc/self/status").status,
      0);
}

TEST(IbsRecordTest, WritesTheLineForTheCpuAndTheKernel) {
  EXPECT_EQ(
      DryRun("", R"(-g --ldlat 256 -c 100001 -o 'a b' -- ./app '[1,2]' "it's" '' --help)").out,
      "perf record -e ibs_op/cnt_ctl=1,ldlat=256/ -e cpu-clock/period=1000000/ -c 100000 "
      "--sample-cpu --raw-samples --user-regs -d --call-graph fp -o "
      "'a b' -- ./app '[1,2]' 'it'\\''s' '' --help\n");
  EXPECT_EQ(
      DryRun("", "--pmu fetch --rand-en").out,
      "perf record -e ibs_fetch/rand_en=1/ -c 250000 --sample-cpu --raw-samples -a -o perf.data\n");
  EXPECT_THAT(DryRun("", "--pid 7,9").out, HasSubstr(" -p 7,9 -o"));
  const Outcome unprivileged = DryRun("echo 2 >$k/perf_event_paranoid", "-- true");
  EXPECT_THAT(
      unprivileged.out,
      HasSubstr(
          "ibs_op/cnt_ctl=1,swfilt=1/u -e "
          "cpu-clock/period=1000000,call-graph=dwarf,stack-size=8,max-stack=1,name=cpu-clock/u "));
  EXPECT_THAT(unprivileged.err, HasSubstr("only user code"));
  const Outcome old = DryRun("rm $d/*/format/{swfilt,ldlat}; echo 5.15.0 >$k/osrelease", "-- true");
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

TEST(IbsRecordTest, CountsOpsBesideAClockUnlessItIsToCountCycles) {
  EXPECT_EQ(DryRun("", "-- true").out, DryRun("", "--cnt-ctl -- true").out);
  EXPECT_EQ(DryRun("", "--call-graph dwarf -- true").out,
            "perf record -e ibs_op/cnt_ctl=1/ -e cpu-clock/period=1000000/ -c 250000 --sample-cpu "
            "--raw-samples -d --call-graph dwarf -o perf.data -- true\n");
  const std::string cycles =
      "perf record -e ibs_op// -c 250000 --sample-cpu --raw-samples -d -o perf.data -- true\n";
  EXPECT_EQ(DryRun("", "--count-cycles -- true").out, cycles);
  EXPECT_EQ(DryRun("rm $d/*/format/cnt_ctl", "-- true").out, cycles);
  EXPECT_EQ(DryRun("", "--count-cycles --cnt-ctl -- true").status, 2);
  EXPECT_EQ(DryRun("", "--count-cycles --pmu fetch -- true").status, 1);
}

TEST(IbsRecordTest, WithoutIbsItTakesTheClockAndSaysSo) {
  const std::string line =
      "perf record -e cpu-clock/call-graph=dwarf,stack-size=8,max-stack=1,name=cpu-clock/ -c "
      "1000000 --sample-cpu -d -o perf.data -- true\n";
  const Outcome by_itself = DryRun("rm -r $d", "-- true");
  EXPECT_EQ(by_itself.out, line);
  EXPECT_THAT(by_itself.err, AllOf(HasSubstr("has no IBS"), HasSubstr("software clock")));
  const Outcome asked = DryRun("", "--software-clock -- true");
  EXPECT_EQ(asked.out, line);
  EXPECT_THAT(asked.err, HasSubstr("not with IBS"));
  EXPECT_THAT(DryRun("rm -r $d; echo 2 >$k/perf_event_paranoid", "-- true").out,
              HasSubstr("cpu-clock/u "));
  for (const std::string chains : {"-g", "--perf-option=-g"}) {
    EXPECT_THAT(DryRun("rm -r $d", chains + " -- true").out, HasSubstr(" -e cpu-clock -c "));
  }
}

TEST(IbsRecordTest, TheClockIsNoAnswerToAnOptionOfIbsOrALackOfPermission) {
  for (const std::string option : {"--pmu op", "--pmu fetch", "--cnt-ctl", "--count-cycles",
                                   "--l3missonly", "--ldlat 256", "--cpu zen4"}) {
    const Outcome outcome = DryRun("rm -r $d", option + " -- true");
    EXPECT_EQ(outcome.status, 1) << option;
    EXPECT_THAT(outcome.err, HasSubstr("no ibs_op PMU"));
  }
  EXPECT_EQ(DryRun("", "--software-clock --l3missonly").status, 1);
  for (const char* changes : {"rm -r $d; echo 3 >$k/perf_event_paranoid",
                              "rm $d/*/format/swfilt; echo 2 >$k/perf_event_paranoid"}) {
    const Outcome outcome = DryRun(changes, "-- true");
    EXPECT_EQ(outcome.status, 1) << changes;
    EXPECT_THAT(outcome.err, HasSubstr("perf_event_paranoid"));
  }
}

TEST(IbsProbeTest, WithoutIbsItFailsAndSaysWhetherTheClockWorks) {
  const Outcome outcome = Probe("rm -r $d; echo 2 >$k/perf_event_paranoid");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("clock works"), HasSubstr("ibs record -- COMMAND")));
  for (const std::string changes : {"rm m/bin/perf", "echo 3 >$k/perf_event_paranoid"}) {
    const Outcome without = Shell(OnMachine("rm -r $d;" + changes, "probe --root m --format json"));
    EXPECT_EQ(json::parse(without.out)["can_sample_clock"], false) << changes;
  }
}

TEST(IbsProbeTest, CountsOnlyTheCapabilitiesThatTheKernelHeeds) {
  const std::string root =
      "echo 3 >$k/perf_event_paranoid; echo CapEff: 1ffffffffff >m/proc/self/status;";
  EXPECT_EQ(Probe(root + "echo '  0   0 4294967295' >m/proc/self/uid_map").status, 0);
  const Outcome contained = Probe(root + "echo 0 1000 1 >m/proc/self/uid_map");
  EXPECT_EQ(contained.status, 1);
  EXPECT_THAT(contained.out, HasSubstr("user namespace"));
  const Outcome debian = Probe(root + "echo CapEff: 4000000000 >m/proc/self/status");
  EXPECT_EQ(debian.status, 1);
  EXPECT_THAT(debian.out, HasSubstr("only CAP_SYS_ADMIN"));
}

TEST(IbsProbeTest, KernelNamesNeedLittleParanoiaOrSyslog) {
  const std::string paranoid = "echo 2 >$k/perf_event_paranoid; >m/proc/self/status echo CapEff: ";
  EXPECT_THAT(Probe(paranoid + "4000000000").out, HasSubstr("no names"));
  EXPECT_THAT(Probe(paranoid + "4400000000").out, Not(HasSubstr("no names")));
}

TEST(IbsProbeTest, UbuntusScriptWithoutItsPackageIsNoPerf) {
  const char* const script =
      R"(printf '#!/bin/sh\necho WARNING: perf not found for kernel 6.15.0 >&2; exit 2' >m/bin/perf)";
  const Outcome outcome = Probe(script);
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("install linux-tools-6.15.0"));
  EXPECT_EQ(DryRun(script, "--software-clock -- true").status, 1);
}

TEST(IbsRecordTest, KnowsWhichOldKernelsFollowAProcess) {
  const std::pair<std::string, bool> kernels[] = {
      {"5.14.0-427.13.1.el9_4.x86_64", true}, {"5.14.0-503.el9.x86_64", true},
      {"5.14.0-70.13.1.el9_0.x86_64", false}, {"5.14.0-1054-oem", false},
      {"4.18.0-553.el8_10.x86_64", false},    {"6.2.0", true}};
  for (const auto& [kernel, follows] : kernels) {
    const Outcome outcome =
        DryRun("rm $d/*/format/{swfilt,ldlat}; >$k/osrelease echo " + kernel, "-- true");
    EXPECT_THAT(outcome.out, HasSubstr(follows ? " -d -o " : " -d -a ")) << kernel;
  }
  EXPECT_THAT(DryRun("echo 5.15.0 >$k/osrelease", "-- true").out, HasSubstr(" -d -o "));
}

TEST(IbsRecordTest, Zen6NeedsSwfiltUntilLinuxUsesItsFilter) {
  const std::string zen6 = "sed -i 's/: 2$/: 216/' m/proc/cpuinfo; echo 2 >$k/perf_event_paranoid;";
  EXPECT_THAT(DryRun(zen6, "-- true").out, HasSubstr("ibs_op/cnt_ctl=1,swfilt=1/u"));
  const std::string without = zen6 + "rm $d/*/format/swfilt;";
  EXPECT_EQ(Probe(without).status, 1);
  EXPECT_THAT(DryRun(without + "echo 7.1.0 >$k/osrelease", "-- true").out,
              HasSubstr("ibs_op/cnt_ctl=1/u"));
  EXPECT_THAT(Out("pmukit ibs config --cpu zen6 -c 1600 --exclude kernel"),
              HasSubstr("ibs_op/swfilt=1/u"));
}

TEST(IbsRecordTest, KeepsBelowTheKernelsSampleRate) {
  const std::string rate = ">$k/perf_event_max_sample_rate echo ";
  for (const char* arguments :
       {"", "--cnt-ctl", "--count-cycles -c 100000", "--l3missonly -c 1000"})
    EXPECT_EQ(DryRun(rate + "100000", arguments).err, "") << arguments;
  // Half as much again as 16e9 ops, 6e9 cycles, or 1e9 nanoseconds, over the limit.
  const Outcome lengthened = DryRun(rate + "2000", "");
  EXPECT_THAT(lengthened.out, HasSubstr("cpu-clock/period=1000000,"));
  EXPECT_THAT(lengthened.out, HasSubstr(" -c 12000000 "));
  EXPECT_THAT(DryRun(rate + "2000", "--count-cycles").out, HasSubstr("-c 4500000 "));
  EXPECT_THAT(lengthened.err, HasSubstr("perf_event_max_sample_rate is 2000"));
  EXPECT_THAT(DryRun(rate + "500", "--software-clock").out, HasSubstr("-c 3000000 "));
  const Outcome given = DryRun(rate + "2000", "-c 250000");
  EXPECT_THAT(given.out, HasSubstr("-c 250000 "));
  EXPECT_THAT(given.err, HasSubstr("may throttle"));
  EXPECT_THAT(Probe(rate + "2000").out, HasSubstr("kernel.perf_event_max_sample_rate=100000"));
}

TEST(IbsRecordTest, WatchesForBpfProgramsOnlyIfTheKernelIsSampled) {
  const auto perf = [](std::string_view version) {
    return absl::StrCat(R"(printf '#!/bin/sh\necho perf version )", version, "' >m/bin/perf;");
  };
  const std::string skips = " --no-bpf-event ";
  EXPECT_THAT(DryRun(perf("6.1"), "--exclude kernel -- true").out, HasSubstr(skips));
  EXPECT_THAT(DryRun(perf("6.1") + "echo 2 >$k/perf_event_paranoid", "-- true").out,
              HasSubstr(skips));
  for (const auto& [version, arguments] : {std::pair("6.1", "-- true"),
                                           {"5.1", "--exclude kernel"},
                                           {"6.1", "--exclude kernel --perf-option='-e cycles'"}}) {
    EXPECT_THAT(DryRun(perf(version), arguments).out,
                AllOf(HasSubstr("perf record"), Not(HasSubstr(skips))));
  }
}

TEST(IbsRecordTest, PassesOptionsOnToPerf) {
  EXPECT_THAT(DryRun("", "-m 16M -z --threads -- true").out,
              HasSubstr(" -d -m 16M -z --threads -o perf.data -- true"));
  EXPECT_THAT(DryRun("", "-z3 --threads=core").out,
              HasSubstr(" --compression-level=3 --threads=core -a "));
  EXPECT_THAT(DryRun("", R"(--perf-option --kcore --perf-option='-D 5 --vmlinux "a b"')").out,
              HasSubstr(" --kcore -D 5 --vmlinux 'a b' -a "));
  EXPECT_EQ(DryRun("", "--perf-option=--output=other").status, 2);
}

// Records with a perf that only copies these bytes, on a kernel that cannot follow a process.
Outcome RecordWholeMachine(const std::string& bytes, std::string_view arguments) {
  WriteTestFile("made", bytes);
  return Shell(OnMachine(R"(rm $d/*/format/{swfilt,ldlat}; echo 5.15.0 >$k/osrelease
      printf '#!/bin/sh\n[ $1 = --version ] || /bin/cp made perf.data\n' >m/bin/perf)",
                         absl::StrCat("record --root m ", arguments)));
}

void AddSample(ibs::test::CaptureWriter& writer, uint32_t pid) {
  writer.AddSample(ibs::Pmu::kOp, {0x60000, 0x1000, 0, 0, 0, 0, 0, 0}, {.time = 9000, .pid = pid});
}

TEST(IbsRecordTest, TellsOfLostSamplesAndOfWhatTheReaderFinds) {
  ibs::test::CaptureWriter writer(ibs::test::kZen4Machine);
  AddSample(writer, 4100);
  writer.AddRecord(PERF_RECORD_LOST, ibs::perfdata::test::Words({501, 77}));
  writer.AddRecord(PERF_RECORD_THROTTLE, ibs::perfdata::test::Words({1000, 501, 501}));
  const Outcome outcome = RecordWholeMachine(writer.Bytes(), "-a -- /bin/true");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("throttled the sampling"));
  EXPECT_THAT(outcome.err,
              AllOf(HasSubstr("lost 77 samples"), HasSubstr("pmukit ibs report perf.data\n")));
  const std::string killed = RecordWholeMachine(writer.KilledBytes(), "-a -- /bin/true").err;
  EXPECT_THAT(killed, HasSubstr("warning: perf.data: "));
}

TEST(IbsRecordTest, OffersToSelectTheProgramsProcessesFromTheWholeMachine) {
  using ibs::perfdata::test::U32;
  ibs::test::CaptureWriter writer(ibs::test::kZen4Machine);
  const auto fork = [&](uint32_t pid, uint32_t parent) {
    writer.AddRecord(PERF_RECORD_FORK,
                     U32(pid) + U32(parent) + U32(pid) + U32(parent) + U32(2000) + U32(0),
                     {.time = 2000, .pid = parent});
  };
  writer.AddName(50, "true", {.pid = 50});  // It was running already.
  writer.AddName(100, "true", {.pid = 100}, PERF_RECORD_MISC_COMM_EXEC);
  fork(101, 50);
  for (uint32_t pid = 102; pid <= 120; ++pid) fork(pid, pid == 102 ? 100 : 102);
  for (uint32_t pid = 100; pid <= 120; ++pid) AddSample(writer, pid);
  AddSample(writer, 50);
  EXPECT_THAT(RecordWholeMachine(writer.Bytes(), "-- /bin/true").err,
              AllOf(HasSubstr("and 20 are"), HasSubstr("report perf.data --pid 100,102-120\n")));
  EXPECT_THAT(RecordWholeMachine(writer.Bytes(), "--pid 50").err, HasSubstr(" --pid 50,101\n"));
  EXPECT_THAT(RecordWholeMachine(writer.Bytes(), "--pid 7").err,
              HasSubstr("no samples of your processes"));
  EXPECT_THAT(RecordWholeMachine(writer.Bytes(), "-- /bin/sh").err, HasSubstr(" --comm '^sh$'\n"));
}

}  // namespace
}  // namespace pmukit
