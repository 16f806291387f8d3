#include "pmukit/common/base/diagnostics.h"

#include <string>

#include "gmock/gmock.h"
#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

using testing::ElementsAre;

constexpr Diagnostic::Kind kGone = {
    .name = "gone", .of_one = "$0 is gone: $1", .of_many = "$0 files with $1 samples are gone"};
constexpr Diagnostic::Kind kLost = {.name = "lost", .of_one = "$0 lost $2 records"};
constexpr Diagnostic::Kind kSkid = {
    .name = "skid", .severity = Severity::kNote, .of_one = "a clock skids", .unit = "tick"};

TEST(DiagnosticsTest, EqualOnesAddUpAndNotesStayApart) {
  Diagnostics first;
  first.Add({kGone, 2, "a", "it was moved", "move it back"});
  first.Add({kSkid, 1});
  Diagnostics second;
  second.Add({kGone, 3, "a", "it was moved", "move it back"});
  first.Merge(second);
  EXPECT_THAT(first.Messages(), ElementsAre("a is gone: it was moved (5 samples); move it back"));
  EXPECT_THAT(first.Messages(Severity::kNote), ElementsAre("a clock skids (1 tick)"));
}

TEST(DiagnosticsTest, AKindIsOneMessageAndRanksByItsSum) {
  Diagnostics all;
  all.Add({kLost, 20, "x"});
  all.Add({kLost, 22, "y"});
  for (uint64_t i = 0; i <= 6; ++i)
    all.Add({kGone, i, std::to_string(i), i == 5 ? "$1" : "", "look"});
  EXPECT_THAT(all.Messages(),
              ElementsAre("y lost 22 records",
                          "7 files with 21 samples are gone: 6 (6 samples), 5 (5 samples: $1), 4 "
                          "(4 samples), 3 (3 samples), 2 (2 samples) and 2 more; look",
                          "x lost 20 records"));
}

}  // namespace
}  // namespace pmukit::internal
