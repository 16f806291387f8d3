#include "pmukit/common/text/plain_text.h"

#include <random>
#include <string>
#include <string_view>

#include "gtest/gtest.h"
#include "nlohmann/json.hpp"

namespace pmukit::internal {
namespace {

TEST(Utf8Test, ReplacesEachBrokenCharacterOnce) {
  EXPECT_EQ(ValidUtf8(""), "");
  EXPECT_EQ(ValidUtf8("longer than a word: née €\U0010FFFF"),
            "longer than a word: née €\U0010FFFF");
  EXPECT_EQ(ValidUtf8("\xe2\x82 \xff\x80 \xf0\x9f\x98"), "\uFFFD \uFFFD\uFFFD \uFFFD");
}

TEST(Utf8Test, AgreesWithAnIndependentDecoder) {
  // The bytes at the edges of the ranges that UTF-8 allows.
  constexpr std::string_view kEdges =
      "aaaaaaaaaaa\x7f\x80\x8f\x90\x9f\xa0\xbf\xc0\xc1\xc2\xdf\xe0\xe1\xec\xed\xee\xef\xf0\xf1\xf4"
      "\xf5";
  using nlohmann::json;
  std::mt19937 random(1);
  for (int i = 0; i < 5000; ++i) {
    std::string bytes(random() % 40, ' ');
    for (char& byte : bytes) byte = kEdges[random() % kEdges.size()];
    const json text = json::parse(json(bytes).dump(-1, ' ', false, json::error_handler_t::replace));
    ASSERT_EQ(ValidUtf8(bytes), text.get<std::string>());
  }
}

}  // namespace
}  // namespace pmukit::internal
