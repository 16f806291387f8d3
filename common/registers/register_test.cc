#include "pmukit/common/registers/register.h"

#include <type_traits>

#include "gtest/gtest.h"
#include "pmukit/common/registers/register_value.h"
#include "pmukit/common/registers/test_family.h"

namespace pmukit {
namespace {

using toy::Chip;
using Control = RegisterValue<toy::kControl>;
using Select = RegisterValue<toy::kSelect>;
using Address = RegisterValue<toy::kAddress>;

static_assert(sizeof(Control) == 4 && sizeof(Select) == 8);
static_assert(std::is_same_v<decltype(Control().Get<"Enable">()), bool>);
static_assert(std::is_same_v<decltype(Control().Get<"Mode">()), uint32_t>);
static_assert(std::is_same_v<decltype(Address().Get<"Address">()), uint64_t>);
static_assert(Control::Has<"Turbo">(Chip::kThree) && !Control::Has<"Turbo">(Chip::kTwo));
static_assert(Control::Has<"Count">(Chip::kOne) && !Select::Has<"Last">(Chip::kOne));
static_assert(Control().WithFlag<"Enable">(true).With<"Mode">(3) == Control(7));

TEST(RegisterValueTest, ChangesOneFieldAlone) {
  EXPECT_EQ(Control(0xffffffff).With<"Mode">(1), Control(0xfffffffb));
  EXPECT_EQ(Control(0xffffffff).WithFlag<"Enable">(false), Control(0xfffffffe));
  EXPECT_EQ(Address().With<"Address">(UINT64_MAX), Address(UINT64_MAX));
}

TEST(RegisterValueTest, JoinsAndScalesPieces) {
  // 0x2a0 / 16 = 0b10'1010.
  EXPECT_EQ((Control().With<"Count", Chip::kTwo>(0x2a0)), Control(0x800000a0));
  EXPECT_EQ((Control(0x800000a0).Get<"Count", Chip::kTwo>()), 0x2a0U);
  EXPECT_EQ((Control(0x800000a0).Get<"Count", Chip::kOne>()), 0xa0U);
}

TEST(RegisterValueTest, RefusesWhatDoesNotFit) {
  EXPECT_EQ(Control().With<"Mode">(4), std::nullopt);
  EXPECT_EQ((Control().With<"Count", Chip::kOne>(0x100)), std::nullopt);
  EXPECT_EQ((Control().With<"Count", Chip::kTwo>(17)), std::nullopt);
  EXPECT_EQ(Control().With<"Slot">(3, 1), std::nullopt);
  EXPECT_EQ(Select().With<"Unit">(0, 1), std::nullopt);
  EXPECT_EQ(Select().Get<"Unit">(5), std::nullopt);
}

TEST(RegisterValueTest, RepeatsInEitherDirection) {
  EXPECT_EQ(Control().With<"Slot">(2, 0xc), Control(0x000c0000));
  EXPECT_EQ(Select().With<"Unit">(1, 0x9), Select(0x9000000000000000));
  EXPECT_EQ(Select(0x1234000000000000).Get<"Unit">(4), 4U);
  EXPECT_EQ(Select(0xaabb0000).Get<"Event">(2), 0xbbU);
  EXPECT_TRUE(Select(1).Get<"Last">());
}

// Whether a register of 32 bits with the two fields that `Fields` returns would compile.
template <typename Fields>
consteval bool Declare() {
  const auto [first, second] = Fields()();
  return DeclareRegister({.name = "r", .width = 32}, {first, second}).fields.size() == 2;
}
template <typename Fields>
constexpr bool Compiles(Fields /*fields*/) {
  return requires { typename std::bool_constant<Declare<Fields>()>; };
}
#define COMPILES(...) Compiles([] { return std::pair(__VA_ARGS__); })

constexpr Field kLow("Low", Bits(3, 0), "");
constexpr GenerationSet kOld = GenerationSet::Before(Chip::kTwo);
constexpr GenerationSet kNew = GenerationSet::From(Chip::kTwo);

TEST(DeclareRegisterTest, AcceptsSoundLayouts) {
  EXPECT_TRUE(COMPILES(kLow, Field("B", Bits(31, 4), "")));
  EXPECT_TRUE(COMPILES(kLow.Only(kOld), kLow.Only(kNew)));
}

TEST(DeclareRegisterTest, OverlapsDoNotCompile) {
  EXPECT_FALSE(COMPILES(kLow, Field("B", Bits(4, 3), "")));
  EXPECT_FALSE(COMPILES(kLow, Field("B", BitFromTop(28), "")));
  EXPECT_FALSE(COMPILES(kLow, Field("B", Bit(8), "").UpperBits(Bit(0))));
  EXPECT_FALSE(COMPILES(kLow, Field("B", Bits(9, 8), "").Repeated(2, 1)));
  EXPECT_FALSE(COMPILES(kLow.Only(kOld), Field("B", Bit(0), "")));
}

TEST(DeclareRegisterTest, BitsBeyondTheWidthDoNotCompile) {
  EXPECT_FALSE(COMPILES(kLow, Field("B", Bit(32), "")));
  EXPECT_FALSE(COMPILES(kLow, Field("B", BitFromTop(32), "")));
  EXPECT_FALSE(COMPILES(kLow, Field("B", Bits(15, 8), "").Repeated(4, 8)));
  EXPECT_FALSE(COMPILES(kLow, Field("B", Bits(8, 15), "")));
}

TEST(DeclareRegisterTest, OtherMistakesDoNotCompile) {
  EXPECT_FALSE(COMPILES(kLow, Field("Low", Bit(8), "")));
  EXPECT_FALSE(COMPILES(kLow, Field("B", Bit(8), "").Values(toy::kModes)));
  EXPECT_FALSE(COMPILES(kLow, Field("B", Bit(8), "").Scaled(0)));
}

}  // namespace
}  // namespace pmukit
