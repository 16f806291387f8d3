// `ibs record` and `ibs annotate` with the real perf, on a software clock.

#include <linux/capability.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <csignal>
#include <map>
#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;

const std::string kRecord = "pmukit ibs record --software-clock -c 250000 ";
const std::string kSpin = "sh -c 'touch started; while :; do :; done'";

int SamplesIn(const std::string& capture) {
  return json::parse(Out("pmukit ibs info --format json " + capture))["samples"];
}

TEST(IbsRecordPeersTest, PassesOnTheCommandsOutputAndStatus) {
  const Outcome outcome = Shell(
      kRecord + "-g -- sh -c 'for i in $(seq 50000); do :; done; echo \"$0\"; exit 3' '[a,b]'");
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(outcome.out, "[a,b]\n");
  EXPECT_THAT(outcome.err, HasSubstr("pmukit ibs report perf.data"));
  EXPECT_GT(SamplesIn("perf.data"), 10);
  EXPECT_EQ(Shell(kRecord + "-- sh -c 'kill -USR1 $$'; exit $?").status, 128 + SIGUSR1);
  EXPECT_EQ(Shell(kRecord + "-- no-such-program").status, 127);
}

TEST(IbsRecordPeersTest, TheClockHasRegistersAndDataMappingsWithAnyCallChains) {
  for (const std::string chains : {"", "-g", "--call-graph dwarf"}) {
    const Outcome outcome =
        Shell(kRecord + chains + " -o r.data -- sh -c 'for i in $(seq 50000); do :; done'");
    EXPECT_THAT(outcome.err, HasSubstr("advise r.data\n"));
    EXPECT_THAT(outcome.err, testing::Not(HasSubstr("WARNING")));
    const std::string registers = Shell("perf script -i r.data -F uregs | grep -m1 AX:").out;
    for (const char* name : {"AX:", "BX:", "CX:", "DX:", "SI:", "DI:", "BP:", "SP:", "R8:", "R15:"})
      EXPECT_THAT(registers, HasSubstr(name)) << chains;
    EXPECT_THAT(Shell("perf script -i r.data --show-mmap-events -F pid | grep rw-p").out,
                HasSubstr("[heap]"))
        << chains;
  }
}

TEST(IbsRecordPeersTest, KeepsEveryEarlierCapture) {
  Out("echo first >perf.data.old; echo second >perf.data");
  EXPECT_THAT(Shell(kRecord + "-- true").err, HasSubstr("is now perf.data.old.2"));
  EXPECT_EQ(Out("cat perf.data.old perf.data.old.2"), "first\nsecond\n");
  EXPECT_EQ(Shell("cp perf.data third; " + kRecord + "--call-graph nonsense -- true").status, 1);
  EXPECT_EQ(Out("cmp perf.data third; echo perf.data*"),
            "perf.data perf.data.old perf.data.old.2\n");
}

TEST(IbsRecordPeersTest, CtrlCOnATerminalEndsTheCommandAndKeepsTheCapture) {
  const Outcome outcome =
      Shell(absl::StrCat("{ until [ -e started ]; do sleep .1; done; sleep .5; printf '\\3'; } | "
                         "SHELL=/bin/bash script -qec \"",
                         kRecord, "-- ", kSpin, "\" /dev/null"));
  EXPECT_EQ(outcome.status, 128 + SIGINT);
  EXPECT_THAT(outcome.out, HasSubstr("pmukit ibs report perf.data"));
  EXPECT_GT(SamplesIn("perf.data"), 10);
}

TEST(IbsRecordPeersTest, ASignalToPmukitAloneEndsTheRecordingOfAProcess) {
  const Outcome outcome =
      Shell(absl::StrCat(kSpin, " & spin=$!; ", kRecord, R"(--pid $spin & record=$!
      until [ -s perf.data ]; do sleep .1; done; sleep 2; kill $record; wait $record; status=$?; kill $spin; exit $status)"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_GT(SamplesIn("perf.data"), 10);
}

// A terminal sends these two to perf as well, which does not finish its file on them.
TEST(IbsRecordPeersTest, AHangUpOrAQuitLeavesTheCaptureOfAProcessWhole) {
  for (const std::string signal : {"HUP", "QUIT"}) {
    Shell(absl::StrCat("set -m; ", kSpin, " & spin=$!; env --default-signal ", kRecord, "-o ",
                       signal, " --pid $spin & record=$!; until [ -s ", signal,
                       " ]; do sleep .1; done; ", "sleep 2; kill -", signal,
                       " -- -$record; wait $record; kill $spin"));
    EXPECT_EQ(Shell("pmukit ibs info " + signal).err, "") << signal;
    EXPECT_GT(SamplesIn(signal), 10) << signal;
  }
}

// Runs the script on a terminal of its own.
std::string OnTerminal(const std::string& script) {
  WriteTestFile("script", script);
  return Shell("SHELL=/bin/bash env --default-signal script -qec 'bash script' /dev/null").out;
}

TEST(IbsRecordPeersTest, AHangUpOrAQuitEndsTheCommandAndLeavesItsCaptureWhole) {
  for (const auto& [signal, status] : {std::pair("HUP", 128 + SIGHUP), {"QUIT", 128 + SIGQUIT}}) {
    EXPECT_THAT(OnTerminal(absl::StrCat(
                    "set -m; ulimit -c 0; rm -f started; ", kRecord, "--exclude kernel -o ", signal,
                    " -- ", kSpin, " & until [ -e started ]; do sleep .1; done; sleep .3; kill -",
                    signal, " -- -$!; wait $!; echo status $?")),
                HasSubstr(absl::StrCat("status ", status)));
    EXPECT_EQ(Shell(absl::StrCat("pmukit ibs info ", signal)).err, "") << signal;
    EXPECT_GT(SamplesIn(signal), 10) << signal;
  }
}

TEST(IbsRecordPeersTest, TheShieldHidesNeitherSignalsFromTheCommandNorItsStatus) {
  for (const std::string start : {"", "env --ignore-signal=HUP "}) {
    const std::string show = " -- ./a=b -E 'Sig(Blk|Ign)' /proc/self/status >";
    OnTerminal(absl::StrCat("ln -sf $(which grep) a=b;", start,
                            "perf record --no-bpf-event -e cpu-clock", show, "bare;", start,
                            kRecord, "--exclude kernel", show, "shielded"));
    EXPECT_THAT(Out("cat bare"), HasSubstr("SigBlk"));
    // The last digit is of the signals 1 to 4.
    EXPECT_EQ(Out("grep -o '.$' shielded"), Out("grep -o '.$' bare"));
  }
  EXPECT_THAT(
      OnTerminal(absl::StrCat(
          "ulimit -c 0; for end in 'kill -HUP $$' 'kill -QUIT $$' 'exit 3' true; do ", kRecord,
          "--exclude kernel -- sh -c \"$end\" 2>/dev/null; printf '%s ' $?; done")),
      HasSubstr("129 131 3 0 "));
}

TEST(IbsRecordPeersTest, SumsUpCompressedAndDirectoryCapturesAndKeepsThem) {
  for (const char* options :
       {"--threads", "-z -m 64", "--threads -z3 --perf-option=--no-bpf-event"}) {
    const Outcome outcome = Shell(
        absl::StrCat(kRecord, options, " -o a/ -- sh -c 'for i in $(seq 50000); do :; done'"));
    EXPECT_GT(SamplesIn("a"), 10) << options;
    EXPECT_THAT(outcome.err, HasSubstr(absl::StrCat("a has ", SamplesIn("a"), " samples")));
  }
  EXPECT_EQ(Shell(kRecord + "--threads --pid 4194305 -o a").status, 1);
  EXPECT_EQ(Out("ls -dp a a.old*"), "a/\na.old/\na.old.2\n");
  EXPECT_EQ(Shell("mkdir b; echo mine >b/data; " + kRecord + "-o b -- true").status, 2);
}

TEST(IbsRecordPeersTest, NoOutputReplacesAPartOfADirectoryCapture) {
  ASSERT_EQ(Shell(kRecord + "--threads -o d -- seq 100000").status, 0);
  Out("empty=d/data.$(ls d | grep -c data.); touch $empty; ln $empty empty");
  const std::string before = Out("ln d/data.0 part; ln d/data header; ln -s d link; cksum d/*");
  for (const char* arguments :
       {"report d/data -o d/data.0", "report link/data --html d/data.0", "info d -o part",
        "export d -o header", "info d -o empty", "info d/data -o d/data.9999"}) {
    EXPECT_EQ(Shell(absl::StrCat("pmukit ibs ", arguments)).status, 2) << arguments;
  }
  EXPECT_EQ(Out("cksum d/*"), before);
  EXPECT_EQ(Shell("pmukit ibs info d/data -o d/info.txt").status, 0);
}

TEST(IbsRecordPeersTest, ACaptureMadeUnderSudoIsTheUsers) {
  EXPECT_EQ(Shell("SUDO_UID=4321 SUDO_GID=4322 " + kRecord + "--threads -o s -- true").status, 0);
  // Only root can give a file away, and anyone else keeps it.
  EXPECT_EQ(Out("stat -c %u:%g s s/* | sort -u"),
            geteuid() == 0 ? "4321:4322\n" : Out("echo $(id -u):$(id -g)"));
}

TEST(IbsRecordPeersTest, TriesTheEventBeforeItStartsTheCommand) {
  const std::string script = R"(mkdir -p bin; echo '#!/bin/sh
      [ $1 = --version ] || { echo Forbidden here. >&2; exit 255; }' >bin/perf; chmod +x bin/perf
      PATH=$PWD/bin:$PATH )" +
                             kRecord;
  const Outcome outcome = Shell(script + "-- true");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("perf cannot open the event: it says \"Forbidden here.\""));
  EXPECT_EQ(Shell(script + "--dry-run -- true").status, 0);
}

TEST(IbsRecordPeersTest, TheRulesSeeCapabilitiesOnPerfsFileButNotOnAScript) {
  Out(R"(mkdir -p m/proc/sys/kernel binary script; touch m/proc/cpuinfo
      echo 2 >m/proc/sys/kernel/perf_event_paranoid
      cp /bin/true binary/perf; echo '#!/bin/sh' >script/perf; chmod +x script/perf)");
  const auto grant = [](const char* file) {
    const vfs_cap_data perfmon = {
        .magic_etc = VFS_CAP_REVISION_2 | VFS_CAP_FLAGS_EFFECTIVE,
        .data = {{}, {.permitted = CAP_TO_MASK(CAP_PERFMON), .inheritable = 0}}};
    return setxattr(TestPath(file).c_str(), "security.capability", &perfmon, sizeof perfmon, 0) ==
           0;
  };
  const auto may_record_all = [](const char* folder) {
    return Shell(absl::StrCat("PATH=", folder, ":$PATH ", kRecord, "--root m --dry-run -a"))
               .status == 0;
  };
  EXPECT_FALSE(may_record_all("binary"));
  const bool is_granted = grant("binary/perf");  // Only root can do that.
  EXPECT_EQ(may_record_all("binary"), is_granted);
  EXPECT_EQ(grant("script/perf"), is_granted);
  EXPECT_FALSE(may_record_all("script"));
}

// The first group of each match, and the second.
std::map<std::string, std::string> Matches(std::string_view text, const RE2& pattern) {
  std::map<std::string, std::string> found;
  for (std::string key, value; RE2::FindAndConsume(&text, pattern, &key, &value);)
    found[key] = value;
  return found;
}

TEST(IbsRecordPeersTest, AnnotatedInstructionsAreObjdumpsAndTheirCountsPerfs) {
  Out("g++ -O2 -g examples/flights.cc -o flights");
  ASSERT_EQ(Shell("pmukit ibs record --software-clock -c 20000 -- ./flights 20000000").status, 0);
  // perf shows a sample where it fell. So does pmukit, once the clock passes for page faults.
  Out(R"(printf '\2' | dd of=perf.data conv=notrunc status=none bs=1 )"
      "seek=$(($(od -An -tu8 -j24 -N8 perf.data) + 8))");
  const json function =
      json::parse(
          Shell("pmukit ibs annotate perf.data --symbol ^BookAll$ --format json").out)["functions"]
          .at(0);
  std::map<std::string, std::string> counts;
  std::map<std::string, std::string> mnemonics = Matches(
      Out("objdump -d --no-show-raw-insn --disassemble=$(nm -j flights | grep BookAll) flights"),
      R"((?m)^ +(\w+):\t(\w+))");
  ASSERT_EQ(function["instructions"].size(), mnemonics.size());
  for (const json& one : function["instructions"]) {
    const std::string address = one["address"].get<std::string>().substr(2);
    const std::string text = one["instruction"];
    EXPECT_EQ(text.substr(0, text.find(' ')), mnemonics.at(address));
    counts[address] = one["samples"].dump();
  }
  EXPECT_GT(function["samples"], 100);
  EXPECT_EQ(
      counts,
      Matches(
          Shell(
              R"(perf annotate --stdio -n -s BookAll | awk '$2 == ":" && $3 ~ /^[0-9a-f]+:$/ && $1 ~ /^[0-9]+$/ { print $3, $1 }')")
              .out,
          R"((\w+): (\d+))"));
}

}  // namespace
}  // namespace pmukit
