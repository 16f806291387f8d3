#include "pmukit/common/text/names.h"

#include <vector>

#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::internal {
namespace {

absl::StatusOr<size_t> Find(std::string_view name) {
  const std::vector<std::string> known = {"CntCtl", "DcMissLat", "Ab", "aB"};
  return FindName("field", name, known);
}

TEST(NamesTest, IgnoresCaseAndSeparatorsUnlessThatIsAmbiguous) {
  EXPECT_EQ(Must(Find("cnt_ctl")), 0);
  EXPECT_EQ(Must(Find("aB")), 3);
  EXPECT_EQ(ErrorOf(Find("ab")), "field 'ab' could be any of Ab, aB");
}

TEST(NamesTest, KeepsTheSeparatorsOfANumber) {
  EXPECT_FALSE(SameName("6.1.2", "6.12"));
  EXPECT_FALSE(SameName("-1", "1"));
  EXPECT_TRUE(SameName(" 6.12", "6.12"));
}

TEST(NamesTest, SuggestsTheNearest) {
  EXPECT_EQ(ErrorOf(Find("cntclt")), "unknown field 'cntclt'; did you mean CntCtl?");
  EXPECT_EQ(ErrorOf(Find("lat")), "unknown field 'lat'; did you mean DcMissLat?");
  EXPECT_EQ(ErrorOf(Find("zzzzz")),
            "unknown field 'zzzzz'; the known ones are CntCtl, DcMissLat, Ab, aB");
}

}  // namespace
}  // namespace pmukit::internal
