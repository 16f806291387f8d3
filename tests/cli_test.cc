// What all commands share, and `reg`.

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using nlohmann::json;
using testing::HasSubstr;

// Each script must fail, and leave nothing in the folder `kept` but `file` as it was.
void ExpectFailuresKeepTheFile(std::initializer_list<const char*> scripts) {
  Out("make_capture 20000 pipe >big; mkdir -p kept; echo old >kept/file");
  for (const char* script : scripts) {
    EXPECT_NE(Shell(script).status, 0) << script;
    EXPECT_EQ(Out("ls -A kept; cat kept/file"), "file\nold\n") << script;
  }
}

TEST(CliTest, WrongUsageExitsWith2InEveryFamily) {
  for (const char* arguments : {"",
                                "ibs",
                                "ibs dmup x",
                                "ibs dump",
                                "ibs dump x --jobs 0",
                                "ibs dump x --perf-version 6.1.2",
                                "cell plan Branch_Commit --thread -1",
                                "ibs info x --format xml",
                                "ibs config --cpu zen4 --period -1",
                                "ibs report x --pid me",
                                "ibs report x --pid ''",
                                "ibs report x --on-cpu 0,",
                                "cell explain --pm07-control 0,,0 --group-control 0",
                                "cell explain --pm07-control 0 --group-control 0 --route ,",
                                "ebb check --cpu power9 0x1e --exclude ''",
                                "reg decode op_ctl",
                                "reg decode caps ff",
                                "reg encode caps Zen4=1 --from ff",
                                "aie ct examples/*.asm --uc 0,x",
                                "aie ct examples/*.asm --uc 0,4",
                                "aie plan --ini a --ini b",
                                "cell spu-interval abc",
                                "cell explain --pm07-control abc --group-control 0",
                                "ebb preload abc",
                                "ebb plan cycles",
                                "ebb check 0x1e",
                                "ebb plan --cpu power9 cycles --exclude none,kernel",
                                "ibs config --cpu zen4 -c 1600 --exclude hv",
                                "ebb plan --cpu power9 cycles --exclude all",
                                "help nothing",
                                "ibs help nothing",
                                "ibs export x --weight latency",
                                "ibs report x --view fetch --by page",
                                "ibs report x --html y -o y"}) {
    const Outcome outcome = Shell(absl::StrCat("pmukit ", arguments));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::EndsWith(" --help'.\n")) << arguments;
  }
  EXPECT_THAT(Shell("pmukit ibs dmup").err, HasSubstr("did you mean dump?"));
  EXPECT_THAT(Shell("pmukit-ebb plan cycles").err, HasSubstr("See 'pmukit-ebb plan --help'"));
}

TEST(CliTest, GivesHelpAndTheVersion) {
  EXPECT_EQ(Out("pmukit help"), Out("pmukit --help"));
  EXPECT_EQ(Out("pmukit help ibs dump"), Out("pmukit ibs dump --help"));
  EXPECT_EQ(Out("pmukit ibs help dump"), Out("pmukit ibs dump --help"));
  EXPECT_EQ(Out("pmukit aie --version"), Out("pmukit --version"));
  EXPECT_EQ(Shell("pmukit --help >/dev/full").status, 1);
}

TEST(CliTest, RefusedInputExitsWith1) {
  for (const char* arguments :
       {"ibs dump missing", "ibs info -", "ibs info examples", "ibs config --cpu zen9 -c 1000",
        "ibs config --cpu zen3 -c 1000 --l3missonly", "reg decode nothing 0", "ebb preload 0",
        "cell spu-interval 0", "reg decode caps 0x100000000",
        "reg encode caps Zen4=1 --from 0x100000000", "reg encode op_ctl MaxCnt=1",
        "reg list --cpu z80"}) {
    const Outcome outcome = Shell(absl::StrCat("pmukit ", arguments));
    EXPECT_EQ(outcome.status, 1) << arguments;
    EXPECT_EQ(outcome.out, "");
    EXPECT_THAT(outcome.err, testing::StartsWith("pmukit: error: "));
  }
}

TEST(CliTest, EveryExampleInTheHelpWorks) {
  EXPECT_EQ(Out(R"(set -e
    tee before.data <examples/synthetic-zen4.data >perf.data
    cp examples/*.asm .
    cp examples/synthetic-result.json result.json
    cp examples/synthetic-result.json later.json
    cp examples/synthetic-aie-buffer.txt trace.txt
    cp examples/traced-design.mlir aie.mlir
    for program in pmukit pmukit-{aie,cell,ebb,ibs}; do $program --help | sed '1,/^Examples:/d'; done >lines
    # These need the hardware or a program, or do not end.
    grep -vE ' (probe|record|race|view) ?' lines | bash -e >/dev/null
    grep -c pmukit lines)"),
            "87\n");
  EXPECT_THAT(Out("pmukit-ibs dump --help"), HasSubstr("Example:\n  pmukit-ibs dump perf.data"));
}

TEST(CliTest, TheFamilyCommandIsTheSameAsTheAggregator) {
  EXPECT_EQ(Out("pmukit-ibs info examples/*-zen4.data"),
            Out("pmukit IBS Info examples/*-zen4.data"));
  EXPECT_EQ(Out("pmukit-ibs reg list"), Out("pmukit reg list ibs"));
}

TEST(CliTest, PathsAreRelativeToWhereBazelRunWasTyped) {
  EXPECT_THAT(Out("here=$PWD; mkdir -p a.runfiles/_main; cd a.runfiles/_main; "
                  "BUILD_WORKING_DIRECTORY=$here pmukit ibs info "
                  "examples/synthetic-zen4.data -o info.txt && cat $here/info.txt"),
              HasSubstr("zen4"));
  EXPECT_THAT(
      Out("cd $root/examples; BUILD_WORKING_DIRECTORY=/ pmukit ibs info synthetic-zen4.data"),
      HasSubstr("ibs_op"));
}

TEST(CliTest, AClosedPipeEndsQuietlyAndAFullDeviceIsAnError) {
  EXPECT_EQ(Out("make_capture 20000 >big; pmukit ibs dump big | head -c 4"), "ibs_");
  const Outcome full = Shell("pmukit ibs dump big >/dev/full");
  EXPECT_EQ(full.status, 1);
  EXPECT_THAT(full.err, HasSubstr("No space left"));
}

TEST(CliTest, AFailureLeavesTheOutputFileAsItWas) {
  ExpectFailuresKeepTheFile({
      "(head -c 1000000 big; head -c 1000 /dev/zero) | pmukit ibs dump - -o kept/file",
      "ulimit -f 100; pmukit ibs dump big -o kept/file",
      "pmukit ibs dump kept/file -o kept/../kept/file",
      // The command waits for more input, with its draft written, until it is stopped.
      "mkfifo fifo; pmukit ibs dump fifo -o kept/file & exec 3>fifo; cat big >&3; kill $!; wait $!",
  });
}

TEST(CliTest, AFailureLeavesThePageAsItWas) {
  ExpectFailuresKeepTheFile({
      "pmukit ibs report big --html kept/file >/dev/full",
      "ulimit -f 1; pmukit ibs report big --html kept/file >/dev/null",
      "mkfifo gone; exec 3<>gone 4>gone 3<&-; pmukit ibs report big --html kept/file >&4",
      "set -m; mkfifo slow; pmukit ibs report - --html kept/file <slow & "
      "exec 3>slow; cat big >&3; kill -INT $!; exec 3>&-; wait $!",
  });
}

TEST(CliTest, NoKindOfInputIsWrittenOver) {
  Out("mkdir in; echo old >in/events");
  for (const char* arguments :
       {"cell lint in", "cell events --catalog in", "ebb events --catalog in",
        "ibs report examples/synthetic-join.data --kallsyms in/events"}) {
    EXPECT_THAT(Shell(absl::StrCat("pmukit ", arguments, " -o in/events")).err,
                HasSubstr("; choose another"));
    EXPECT_EQ(Out("cat in/events"), "old\n");
  }
}

TEST(CliTest, NoFileThatACatalogueLeadsToIsWrittenOver) {
  Out(R"(mkdir -p arch/{own,other} lists/power9
    echo include:arch/other >arch/own/events; cp examples/catalog/events arch/other
    echo '[{"EventName": "A", "EventCode": "0x1e"}]' >lists/power9/a.json
    ln arch/other/events hard; ln -s lists/power9/a.json soft; cat hard soft >before)");
  for (const char* arguments :
       {"cell lint arch/own -o arch/other/events", "cell events --catalog arch/own -o hard",
        "ebb events --catalog lists -o lists/power9/a.json",
        "ebb plan --cpu power9 A --catalog lists -o soft"}) {
    const Outcome outcome = Shell(absl::StrCat("pmukit ", arguments));
    EXPECT_EQ(outcome.status, 2) << arguments;
    EXPECT_THAT(outcome.err, HasSubstr("is an input too"));
    EXPECT_EQ(Out("cat hard soft | cmp - before"), "");
  }
}

TEST(CliTest, TwoNamesOfOneFileAreNotTwoOutputs) {
  Out("ln -s new soft; touch old; ln old hard");
  for (const char* outputs : {"-o new --html soft", "-o old --html hard"}) {
    EXPECT_THAT(Shell(absl::StrCat("pmukit ibs report examples/*-join.data ", outputs)).err,
                HasSubstr("is named for two outputs"));
  }
}

TEST(CliTest, WarnsOfAnInputThatIsGivenTwice) {
  EXPECT_THAT(Shell("pmukit ibs report {examples,./examples}/synthetic-join.data").err,
              HasSubstr("more than once"));
}

TEST(CliTest, ATraceInUtf16OrACaptureIsNotCountedAsBinary) {
  for (const char* order : {"LE", "BE"}) {
    EXPECT_THAT(Shell(absl::StrCat("grep -v '#' examples/*-trace.txt | iconv -t UTF-16", order,
                                   " | pmukit cell spu-trace -"))
                    .err,
                HasSubstr("UTF-16"));
  }
  EXPECT_THAT(Shell("head -c 4096 examples/*-zen4.data | pmukit cell spu-trace -").err,
              HasSubstr("is a perf.data file"));
}

TEST(CliTest, ProgressShowsOnlyOnATerminal) {
  Out("make_capture 2000 pipe >big");
  const std::string slow = "(sleep 1.5; cat big) | pmukit ibs dump - >/dev/null";
  EXPECT_EQ(Out(slow), "");
  EXPECT_THAT(Out(absl::StrCat("SHELL=/bin/bash script -qec '", slow, "' /dev/null")),
              HasSubstr("Read 0 MiB"));
}

TEST(RegTest, DecodesFieldsAndReservedBits) {
  const json result = json::parse(Out("pmukit reg decode ibs.op_data2 0x1048 --format json"));
  EXPECT_EQ(result["value"], "0x0000000000001048");
  EXPECT_EQ(result["fields"].front(), json::parse(R"({"bits": "7:6,2:0", "name": "DataSrc",
      "value": 8, "value_name": "extension_memory", "meaning": "Source of the data"})"));
  EXPECT_EQ(result["fields"].back()["bits"], "12,3");
  EXPECT_EQ(result["fields"].back()["value"], "0x0000000000001008");
  EXPECT_THAT(Out("pmukit reg decode op_data2 0x48 --device zen2 --format csv"),
              HasSubstr("\n2:0,DataSrc,0,none,"));
}

TEST(RegTest, ListsAreDataInJson) {
  const json fields = json::parse(Out("pmukit reg list op_ctl --format json"))["fields"];
  EXPECT_EQ(fields[0]["scale"], 16);
  EXPECT_EQ(fields[0]["values"], json::array());
  EXPECT_EQ(fields[4]["values"][1], json::parse(R"({"value": 1, "name": "ops"})"));
  EXPECT_THAT(Out("pmukit reg list op_ctl --format csv | sed -n 2p"), testing::EndsWith(",16,\n"));
  const json list = json::parse(Out("pmukit reg list aie --format json"));
  EXPECT_EQ(list["registers"][2]["generations"], json({"aie2", "aie2p", "aie2ps", "aie4"}));
  EXPECT_THAT(Out("pmukit reg list aie --format csv"),
              testing::StartsWith("name,width,location,generations,meaning\n"));
}

TEST(RegTest, TakesWhatIsPastedFromADump) {
  EXPECT_THAT(Out("pmukit reg decode ibs_op_data3 0x1 --CPU zen2"), HasSubstr("ibs.op_data3"));
  EXPECT_THAT(Shell("pmukit reg decode IbsOpRip 1234000000260081").err,
              HasSubstr("read as decimal"));
}

TEST(RegTest, EncodesToABareValue) {
  EXPECT_EQ(Out("pmukit reg encode op_ctl max_cnt=10000000 CntCtl=ops --from 0x60000"),
            "0x00000000009e8968\n");
  EXPECT_EQ(Out("pmukit reg encode caps Zen4=1"), "0x00000800\n");
}

TEST(RegTest, EveryListedRegisterEncodesWhatItDecodes) {
  for (const char* cpu : {"fam10h", "zen6"}) {
    const std::string options = absl::StrCat(" --format json --cpu ", cpu);
    const json list = json::parse(Out("pmukit reg list" + options));
    ASSERT_GT(list["registers"].size(), 10);
    for (const json& one : list["registers"]) {
      const std::string name = one["name"];
      const uint64_t raw = 0xa5c3'96e1'7b4d'f28f >> (64 - one["width"].get<int>());
      const json decoded =
          json::parse(Out(absl::StrCat("pmukit reg decode ", name, " ", raw, options)));
      std::string command = absl::StrCat("pmukit reg encode ", name, options);
      for (const json& field : decoded["fields"]) {
        const std::string field_name = field["name"];
        absl::StrAppend(
            &command, field_name == "(reserved)" ? " --from " : absl::StrCat(" ", field_name, "="),
            field["value"].dump());
      }
      EXPECT_EQ(json::parse(Out(command)), decoded) << command;
    }
  }
}

TEST(CliTest, AFileNameStaysTextInResultsMessagesAndPages) {
  const std::string all = Out(R"(name=$'caf\xe9\e[2J'; cp examples/synthetic-zen4.data "$name"
    pmukit ibs diff "$name" "$name" --html page 2>&1; cat page; pmukit ibs info "$name.lost" 2>&1; true)");
  EXPECT_EQ(all.find_first_of("\x1b\xe9"), std::string::npos);
  for (const std::string lead : {"warning: ", " in ", "<title>Changes from ", "error: "}) {
    EXPECT_THAT(all, HasSubstr(lead + "caf\uFFFD\\x1b[2J"));
  }
}

}  // namespace
}  // namespace pmukit
