// The expected bytes are worked out from the rules of Parquet's encodings and of Thrift's protocol.

#include "pmukit/common/parquet/encodings.h"

#include <random>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/parquet/bits.h"
#include "pmukit/common/parquet/dictionary.h"
#include "pmukit/common/parquet/thrift.h"

namespace pmukit::internal::parquet {
namespace {

using testing::ElementsAre;
using Numbers = std::vector<uint64_t>;

std::string HexOf(const auto& append) {
  std::string bytes;
  append(bytes);
  return absl::BytesToHexString(bytes);
}

std::string HexOf(const Struct& value) {
  return HexOf([&](std::string& out) { value.AppendTo(out); });
}

Bits BitsOf(std::string_view digits) {
  Bits bits;
  for (const char digit : digits) bits.AppendWord(digit == '1', 1);
  return bits;
}

TEST(ThriftTest, AFieldHasItsStepAndKindInOneByte) {
  EXPECT_EQ(HexOf(Struct().I32(1, -1).I64(3, 150).Bool(4, true).Bool(5, false).I8(6, 64)),
            "1501"
            "26ac02"
            "11"
            "12"
            "1340"
            "00");
  EXPECT_EQ(HexOf(Struct().Nested(2, Struct().Binary(1, "ab")).I32(3, 0)),
            "2c1802616200"
            "1500"
            "00");
  EXPECT_EQ(HexOf(Struct().I64(1, INT64_MIN)), "16ffffffffffffffffff0100");
}

TEST(ThriftTest, ALongOrBackwardStepHasTheFieldsNumber) {
  EXPECT_EQ(HexOf(Struct().I32(15, 0).I32(31, 0).I32(2, 0)),
            "f500"
            "053e00"
            "050400"
            "00");
}

TEST(ThriftTest, AListOfFifteenHasItsSizeApart) {
  EXPECT_EQ(HexOf(Struct().StructList(1, std::vector<Struct>(14))), "19ec" + std::string(30, '0'));
  EXPECT_EQ(HexOf(Struct().I32List(1, std::vector<int32_t>(15))), "19f50f" + std::string(32, '0'));
}

TEST(BitsTest, PiecesJoinAtAnyPlace) {
  std::mt19937_64 random(1);
  std::string source(300, '0');
  for (char& digit : source) digit = "01"[random() % 2];
  const Bits from = BitsOf(source);
  Bits joined;
  std::string expected;
  for (int i = 0; i < 500; ++i) {
    const size_t first = random() % 150;
    const std::string piece = source.substr(first, random() % 151);
    EXPECT_EQ(from.CountOnes(first, piece.size()), std::ranges::count(piece, '1'));
    joined.Append(from, first, piece.size());
    joined.AppendRun(i % 2 != 0, first);
    expected += piece;
    expected.append(first, "01"[i % 2]);
  }
  const Bits whole = BitsOf(expected);
  EXPECT_EQ(joined.size(), expected.size());
  EXPECT_TRUE(std::ranges::equal(joined.words(), whole.words()));
}

TEST(BitsTest, OneOddBitAnywhereIsNoticed) {
  for (const size_t size : {1, 63, 64, 65, 128}) {
    for (const bool bit : {false, true}) {
      const std::string same(size, "01"[bit]);
      EXPECT_TRUE(BitsOf(same).AreAll(bit));
      for (size_t odd = 0; odd < size; ++odd) {
        EXPECT_FALSE(BitsOf(std::string(same).replace(odd, 1, 1, "10"[bit])).AreAll(bit));
      }
    }
  }
}

TEST(EncodingsTest, LevelsAreOneRun) {
  const auto levels = [](std::string_view digits) {
    return HexOf([&](std::string& out) { AppendLevels(BitsOf(digits), out); });
  };
  EXPECT_EQ(levels("111"),
            "02000000"
            "0601");
  EXPECT_EQ(levels("00000"),
            "02000000"
            "0a00");
  EXPECT_EQ(levels("101000001"),
            "03000000"
            "050501");
}

TEST(EncodingsTest, IndexesKeepInStepWithBytes) {
  const auto indexes = [](const std::vector<uint32_t>& values, size_t entries) {
    return HexOf([&](std::string& out) { AppendIndexes(values, entries, out); });
  };
  EXPECT_EQ(indexes({0, 1, 1}, 2),
            "0103"
            "06");
  EXPECT_EQ(indexes({0, 1, 2, 0, 2}, 3),
            "0203"
            "2402");
  EXPECT_EQ(indexes({0, 1, 2, 3, 4, 5, 6, 7, 1}, 8),
            "0405"
            "10325476"
            "01000000");
  EXPECT_EQ(indexes({256, 1}, 257),
            "1003"
            "00010100" +
                std::string(24, '0'));
  EXPECT_EQ(indexes({1 << 24}, (1 << 24) + 1),
            "2003"
            "00000001" +
                std::string(56, '0'));
}

TEST(EncodingsTest, DeltasAreCountedFromTheLeastOfTheirBlock) {
  const auto deltas = [](const Numbers& values) {
    return HexOf([&](std::string& out) { AppendDeltas(values, out); });
  };
  // Blocks of 128 in 4 parts, the count and the first value; the least difference, and 4 widths.
  EXPECT_EQ(deltas({9}),
            "800104"
            "0112");
  EXPECT_EQ(deltas({1, 2, 3, 4, 5}),
            "800104"
            "0502"
            "02"
            "00000000");
  // The differences are -2, -2, -2, 1, 1, 1 and 1, so they are stored as 0, 0, 0, 3, 3, 3 and 3.
  EXPECT_EQ(deltas({7, 5, 3, 1, 2, 3, 4, 5}),
            "800104"
            "080e"
            "03"
            "02000000"
            "c03f000000000000");
}

TEST(DictionaryTest, EntriesAreInTheOrderOfTheirFirstUse) {
  Dictionary<uint16_t> dictionary;
  dictionary.Reset(3, 0);
  EXPECT_EQ(dictionary.Add(Numbers{UINT64_MAX, 0, 0, 5, UINT64_MAX, 6, 5}), 5);
  EXPECT_FALSE(dictionary.AddRepeated(6, 2));
  EXPECT_TRUE(dictionary.AddRepeated(5, 2));
  EXPECT_THAT(dictionary.entries(), ElementsAre(UINT64_MAX, 0, 5));
  EXPECT_THAT(dictionary.indexes(), ElementsAre(0, 1, 1, 2, 0, 2, 2));
}

TEST(DictionaryTest, OneEntryNeedsNoIndexes) {
  Dictionary<uint16_t> dictionary;
  dictionary.Reset(3, 0);
  EXPECT_TRUE(dictionary.AddRepeated(7, 2) && dictionary.AddAll(Numbers{7}) &&
              dictionary.AddRepeated(7, 1));
  EXPECT_THAT(dictionary.indexes(), ElementsAre());
  EXPECT_EQ(dictionary.count(), 4);
  EXPECT_TRUE(dictionary.AddRepeated(8, 2));
  EXPECT_THAT(dictionary.indexes(), ElementsAre(0, 0, 0, 0, 1, 1));
}

TEST(DictionaryTest, ItKeepsItsEntriesAsItGrows) {
  constexpr size_t kDistinct = 20'000;
  Numbers values(2 * kDistinct);
  for (size_t i = 0; i < values.size(); ++i) values[i] = i % kDistinct << 12;
  Dictionary<uint32_t> dictionary;
  dictionary.Reset(kDistinct, 0);
  ASSERT_TRUE(dictionary.AddAll(values));
  EXPECT_TRUE(std::ranges::equal(dictionary.entries(), std::span(values).first(kDistinct)));
  for (size_t i = 0; i < values.size(); ++i) ASSERT_EQ(dictionary.indexes()[i], i % kDistinct);
  dictionary.Reset(kDistinct - 1, 0);
  EXPECT_EQ(dictionary.Add(values), kDistinct - 1);
}

}  // namespace
}  // namespace pmukit::internal::parquet
