#include "pmukit/common/document/axes.h"

#include <string>

#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

std::string Labels(const Axis& axis) {
  std::string labels;
  for (const Tick& tick : axis.ticks) labels += tick.label + "|";
  return labels;
}

TEST(AxesTest, AValueAxisEndsAtATickThatHoldsTheHighestValue) {
  EXPECT_EQ(Labels(ValueAxis(7.3, " GB/s")), "0|2 GB/s|4 GB/s|6 GB/s|8 GB/s|");
  EXPECT_EQ(ValueAxis(7.3, "").end, 8);
  EXPECT_EQ(ValueAxis(8, "").end, 8);
  EXPECT_EQ(Labels(ValueAxis(2, "", 1)), "0|1|2|");
  EXPECT_EQ(Labels(ValueAxis(0, "")), "0|0.2|0.4|0.6|0.8|1.0|");
}

TEST(AxesTest, NoLabelHasAnExponent) {
  EXPECT_EQ(Labels(ValueAxis(3.5e7, "")), "0|10M|20M|30M|40M|");
  EXPECT_EQ(Labels(ValueAxis(3.5e-5, "")), "0|0.00001|0.00002|0.00003|0.00004|");
  EXPECT_EQ(Labels(TimeAxis(4.1e6)), "0|1 s|2 s|3 s|4 s|");
  EXPECT_EQ(Labels(TimeAxis(7.2e9)), "0|2000 s|4000 s|6000 s|");
  EXPECT_EQ(Labels(TimeAxis(1.6e6)), "0|500 ms|1000 ms|1500 ms|");
  EXPECT_EQ(Labels(TimeAxis(1.6)), "0|0.5 \u00b5s|1.0 \u00b5s|1.5 \u00b5s|");
}

}  // namespace
}  // namespace pmukit::internal
