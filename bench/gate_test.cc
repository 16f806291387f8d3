#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

Outcome Gate(const std::string& prelude, const std::string& arguments) {
  return Shell("mkdir -p bench; cp -f \"$root\"/bench/{count,baseline.json} bench; " + prelude +
               "\"$root\"/bench/gate " + arguments);
}

TEST(GateTest, FailsAPathThatIsFivePercentDearer) {
  EXPECT_EQ(Gate("", "--pad cell/pack 1").status, 0);
  const Outcome dearer = Gate("", "--pad cell/pack 5");
  EXPECT_EQ(dearer.status, 1);
  EXPECT_THAT(dearer.out,
              testing::ContainsRegex(
                  "FAILED cell/pack: [0-9.]+ instructions for each item, up from [0-9.]+"));
}

TEST(GateTest, FailsOnMoreAllocationsAndOnAnotherCompiler) {
  EXPECT_THAT(
      Gate(R"(sed -i -E 's/("allocations": ).*/\10/' bench/baseline.json; )", "--pad cell/plan 0")
          .out,
      testing::HasSubstr("allocations for each item, up from 0"));
  EXPECT_THAT(
      Gate(R"(sed -i 's/"compiler": "/&other /' bench/baseline.json; )", "--pad core/get 0").err,
      testing::HasSubstr("The baseline is of compiler other"));
}

}  // namespace
}  // namespace pmukit
