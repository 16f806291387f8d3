// `ibs view` as a command and a server, without a browser.

#include <string>
#include <utility>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/tests/served.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

const std::string kJoin = "examples/synthetic-join.data --no-browser";

TEST(IbsViewTest, PrintsItsAddressWritesNothingAndEndsOnCtrlC) {
  EXPECT_THAT(Out("mkdir tmp; export TMPDIR=$PWD/tmp; " + StartViewer(kJoin) + R"sh(
      echo "$address"; get '?symbol=scan' | head -1 | cut -c10-12 || true
      kill -INT $viewer; wait $viewer; echo "status $?"; echo * tmp/*)sh"),
              MatchesRegex("http://127.0.0.1:[0-9]+/[0-9a-f]{32}/\n200\nstatus 0\naddress examples "
                           "tmp view.err tmp/\\*\n"));
}

TEST(IbsViewTest, OpensABrowserWithoutTheSecretUnlessToldNotTo) {
  Out(R"sh(mkdir bin; mkfifo opened; printf '#!/bin/sh\necho "$@" >opened\n' >bin/xdg-open; chmod +x bin/xdg-open)sh");
  const std::string path = "unset BROWSER; PATH=$PWD/bin:$PATH; ";
  EXPECT_EQ(Out(path + StartViewer("examples/synthetic-join.data") +
                R"sh(secret=$(basename "$address"); address=$(timeout 20 cat opened)
      echo "$address" | grep -c "$secret"
      for try in 1 2; do get >answer; grep -c "^Location: /$secret/" answer; done; true)sh"),
            "0\n1\n0\n");
  EXPECT_EQ(Out(path + StartViewer(kJoin) + "timeout 0.5 cat opened; echo $?"), "124\n");
  EXPECT_THAT(Out("export BROWSER=./missing; " + StartViewer("examples/synthetic-join.data") +
                  "get >page; kill $viewer; wait; cat view.err"),
              HasSubstr("no browser could be started"));
}

TEST(IbsViewTest, OffersNoOutputFile) {
  EXPECT_THAT(Out("pmukit ibs view --help"), testing::Not(HasSubstr("--output")));
}

TEST(IbsViewTest, RefusesWhatItCannotServeBeforeItPrintsAnAddress) {
  for (const auto& [arguments, status] : {std::pair("missing.data", 1),
                                          {"examples/synthetic-join.data --port 65536", 2},
                                          {"examples/synthetic-join.data -o file", 2},
                                          {"examples/synthetic-join.data --symbol '('", 1},
                                          {"examples/synthetic-join.data --level dram9", 2},
                                          {"examples/synthetic-join.data --allocation x", 1}}) {
    const Outcome outcome =
        Shell(std::string("timeout 20 pmukit ibs view --no-browser ") + arguments);
    EXPECT_EQ(outcome.status, status) << arguments << outcome.err;
    EXPECT_EQ(outcome.out, "");
  }
  EXPECT_THAT(Shell(StartViewer(kJoin) + "port=${address##*:}; timeout 20 pmukit ibs view " +
                    kJoin + " --port ${port%%/*}")
                  .err,
              HasSubstr("already in use"));
}

TEST(IbsViewTest, ServesOnlyItsTwoPathsAndTellsWhatIsWrongWithAChoice) {
  EXPECT_EQ(Out(StartViewer(kJoin) + R"sh(
      for path in ../examples/perf-4100.map %2e%2e/%2e%2e/README.md examples/perf-4100.map /search search \
          '?symfs=/' '?symbol=(' '?time=x' '?tid=9-1' '?level=l9' '?top=0' '?allocation=a' 'search?find=(' 'search?find=a' '?type=%3Cimg%3E'; do
        get "$path" >answer; echo -n "$(head -1 answer | cut -c10-12) "; ! grep '<img' answer || exit
      done)sh"),
            "404 404 404 404 400 400 400 400 400 400 400 400 400 200 200 ");
  EXPECT_THAT(Out(StartViewer(kJoin) + "get '?level=local_drum'"), HasSubstr("local_dram"));
}

TEST(IbsViewTest, TheCommandsFiltersAreChosenAtFirstAndCanBeUndone) {
  const std::string start = StartViewer(kJoin + " --symbol scan_column --user");
  EXPECT_THAT(Out(start + "get"),
              AllOf(HasSubstr("--user --symbol scan_column<"), HasSubstr("href=\"?symbol=\""),
                    Not(HasSubstr("probe_table"))));
  EXPECT_THAT(Out(start + "get '?symbol='"),
              AllOf(HasSubstr("join.data --user<"), HasSubstr("probe_table")));
}

TEST(IbsViewTest, TheSharingTableIsCutAtTopThoughTheAdviceNeedsMoreLines) {
  const auto rows_and_note = [](const std::string& top) {
    return Out(StartViewer(kJoin) + "get '?top=" + top + R"sh(' | tr -d '\n' >page
      grep -oP '<td>\K(false|true)_sharing' page
      grep -o 'first . of . cache lines' page; grep -o 'Remedy (pad)' page)sh");
  };
  EXPECT_EQ(rows_and_note("1"), "false_sharing\nfirst 1 of 2 cache lines\nRemedy (pad)\n");
  EXPECT_EQ(rows_and_note("2"), "false_sharing\ntrue_sharing\nRemedy (pad)\n");
}

TEST(IbsViewTest, ReadsItsCaptureOnce) {
  const std::string ask =
      "get '?symbol=probe_table' | grep -o '<span>Samples</span> <b>[0-9]*' | tr -dc 0-9";
  const std::string samples = nlohmann::json::parse(Out(
      "pmukit ibs report examples/synthetic-join.data --symbol probe_table --format json"))
                                  ["samples"]
                                      .dump();
  EXPECT_EQ(Out("cp examples/synthetic-join.data examples/perf-4100.map .; " +
                StartViewer("synthetic-join.data --no-browser") +
                "rm synthetic-join.data perf-4100.map; " + ask),
            samples);
}

TEST(IbsViewTest, ClientsAtOnceGetWhatEachWouldAlone) {
  const std::string queries =
      "for q in tid=4100 tid=4101 level=l2 level=local_dram symbol=scan time=%2B0,%2B0.001; do ";
  Out(StartViewer(kJoin) + queries + "get \"?$q\" >\"alone-$q\"; done");
  EXPECT_EQ(Out(StartViewer(kJoin) + queries +
                "get \"?$q\" >\"together-$q\" & all+=($!); done; wait \"${all[@]}\"; " + queries +
                "cmp \"alone-$q\" \"together-$q\"; done; md5sum together-* | cut -c-32 | sort -u | "
                "wc -l"),
            "6\n");
}

}  // namespace
}  // namespace pmukit
