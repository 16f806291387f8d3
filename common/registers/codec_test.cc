#include "pmukit/common/registers/codec.h"

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/registers/lookup.h"
#include "pmukit/common/registers/test_family.h"

namespace pmukit {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

RegisterLayout Layout(std::string_view name, std::optional<std::string_view> generation = {}) {
  return Must(FindRegister(toy::kFamilies, name, generation));
}

absl::StatusOr<uint64_t> Encode(const std::vector<std::string>& assignments) {
  return EncodeRegister(Layout("control"), assignments);
}

std::vector<std::string> Decode(const RegisterLayout& layout, uint64_t raw) {
  std::vector<std::string> lines;
  for (const FieldInstance& field : FieldsOf(layout)) {
    const uint64_t value = field.ValueIn(raw);
    lines.push_back(absl::StrCat(field.bits(), " ", field.name, "=", value, field.NameOf(value)));
  }
  return lines;
}

TEST(LookupTest, PicksTheGeneration) {
  EXPECT_EQ(Layout("TOY.Control").generation_name(), "two");
  EXPECT_EQ(Layout("control", "ONE").generation_name(), "one");
  EXPECT_EQ(Layout("control", "deux").generation_name(), "two");
  EXPECT_EQ(Layout("select").generation_name(), "four");
}

TEST(LookupTest, SaysWhatExistsInstead) {
  EXPECT_EQ(ErrorOf(FindRegister(toy::kFamilies, "select", "one")),
            "one has no toy.select; it is on three, four");
  EXPECT_THAT(ErrorOf(FindRegister(toy::kFamilies, "toy.contrl")), HasSubstr("mean toy.control?"));
  EXPECT_THAT(ErrorOf(FindRegister(toy::kFamilies, "control", "tree")), HasSubstr("mean three?"));
}

TEST(LookupTest, RefusesANameThatTwoFamiliesHave) {
  RegisterFamily twin = toy::kFamily;
  twin.name = "twin";
  const RegisterFamily* const both[] = {&toy::kFamily, &twin};
  EXPECT_THAT(ErrorOf(FindRegister(both, "control")), HasSubstr("toy.control, twin.control"));
  EXPECT_EQ(Must(FindRegister(both, "twin.control")).family, &twin);
}

TEST(LookupTest, DescribesGenerations) {
  EXPECT_EQ(internal::DescribeGenerations(toy::kFamily, GenerationSet::All()), "all");
  EXPECT_EQ(internal::DescribeGenerations(toy::kFamily, GenerationSet::From(1)), "two to four");
  EXPECT_EQ(internal::DescribeGenerations(toy::kFamily, GenerationSet::Of(0, 2)), "one, three");
}

TEST(CodecTest, DecodesFromTheLowestBit) {
  EXPECT_THAT(Decode(Layout("control"), 0x40032117),
              ElementsAre("0 Enable=1", "2:1 Mode=3fast_path", "31:30,7:4 Count=272",
                          "11:8 Slot0=1", "15:12 Slot1=2", "19:16 Slot2=3"));
  EXPECT_THAT(Decode(Layout("select"), 0x1234000005060001),
              ElementsAre("0 Last=1", "23:16 Event2=6", "31:24 Event1=5", "51:48 Unit4=4",
                          "55:52 Unit3=3", "59:56 Unit2=2", "63:60 Unit1=1"));
}

TEST(CodecTest, ShowsBitsThatNoFieldOwns) {
  EXPECT_EQ(UnownedBits(Layout("control", "one"), 0xffffffff), 0xfff00008);
  EXPECT_EQ(UnownedBits(Layout("control", "three"), 0xffffffff), 0x3fe00008);
  EXPECT_EQ(internal::DescribeBits(0xc00000003fe00009), "63:62,29:21,3,0");
  EXPECT_EQ(internal::DescribeBits(UINT64_MAX), "63:0");
}

TEST(CodecTest, EncodesNumbersAndNames) {
  EXPECT_EQ(Must(Encode({"enable=1", "Mode=FAST-PATH", " count = 0x110 ", "slot_2=3"})),
            0x40030017);
  EXPECT_EQ(Must(Encode({"mode=2m"})), 4);
  EXPECT_EQ(Must(EncodeRegister(Layout("control"), {{"Mode=0"}}, 0xff)), 0xf9);
}

TEST(CodecTest, NeverCutsAValue) {
  EXPECT_EQ(ErrorOf(Encode({"Mode=4"})), "Mode=4 does not fit: the most is 3");
  EXPECT_THAT(ErrorOf(Encode({"Count=17"})), HasSubstr("multiple of 16, such as 16 or 32"));
  EXPECT_EQ(ErrorOf(EncodeRegister(Layout("control"), {}, 0x100000000)),
            "0x100000000 does not fit the 32 bits of toy.control");
}

TEST(CodecTest, NamesTheMistake) {
  EXPECT_THAT(ErrorOf(Encode({"Enable"})), HasSubstr("FIELD=VALUE"));
  EXPECT_THAT(ErrorOf(Encode({"Enabel=1"})), HasSubstr("mean Enable?"));
  EXPECT_THAT(ErrorOf(Encode({"Enable=-1"})), HasSubstr("Enable: '-1' is not"));
  EXPECT_THAT(ErrorOf(Encode({"Mode=slow"})), HasSubstr("off, 2M, fast_path"));
  EXPECT_EQ(ErrorOf(Encode({"Enable=1", "enable=0"})), "Enable is given twice");
  EXPECT_EQ(ErrorOf(Encode({"Turbo=1"})), "toy.control has no Turbo on two; it is on three, four");
}

}  // namespace
}  // namespace pmukit
