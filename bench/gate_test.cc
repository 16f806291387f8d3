#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

// The tests have a baseline of their own, so that drift in the real one does not matter.
Outcome Gate(const std::string& edit, const std::string& arguments) {
  Out(R"(mkdir -p bench; ln -sf "$root"/bench/count bench; [[ -e ../fresh.json ]] && exit
      cat "$root"/bench/baseline.json >bench/baseline.json
      "$root"/bench/gate --update && mv bench/baseline.json ../fresh.json)");
  return Shell("sed -E '" + edit + "' ../fresh.json >bench/baseline.json; \"$root\"/bench/gate " +
               arguments);
}

void ExpectFailure(const Outcome& outcome, const std::string& pattern) {
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out + outcome.err, testing::ContainsRegex(pattern));
}

TEST(GateTest, FailsAPathThatIsFivePercentDearer) {
  EXPECT_EQ(Gate("", "--pad cell/pack 1").status, 0);
  ExpectFailure(Gate("", "--pad cell/pack 5"),
                "FAILED cell/pack: [0-9.]+ instructions for each item, up from [0-9.]+");
}

TEST(GateTest, FailsOnMoreAllocationsAndOnAnotherCompiler) {
  ExpectFailure(Gate(R"(s/("allocations": ).*/\10/)", "--pad cell/plan 0"),
                "allocations for each item, up from 0");
  ExpectFailure(Gate(R"(s/"compiler": "/&other /)", "--pad core/get 0"),
                "The baseline is of compiler other");
}

TEST(GateTest, FailsOnAStaleBaseline) {
  ExpectFailure(Gate(R"(s/"instructions": /&9/)", "--pad core/get 0"), "far down from 9");
  ExpectFailure(Gate("s,cell/pack,cell/gone,", ""), "FAILED cell/gone: is not in both");
}

}  // namespace
}  // namespace pmukit
