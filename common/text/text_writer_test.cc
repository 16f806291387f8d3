#include "pmukit/common/text/text_writer.h"

#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_format.h"
#include "gtest/gtest.h"

namespace pmukit::internal {
namespace {

std::vector<uint64_t> Values() {
  std::vector<uint64_t> values = {UINT64_MAX};
  for (uint64_t value = 0; value < 110000; ++value) values.push_back(value);
  for (uint64_t power = 10; power <= UINT64_MAX / 10; power *= 10) {
    values.insert(values.end(), {power - 1, power, (power * 10) - 1, power * 10});
  }
  std::mt19937_64 random(1);
  for (int i = 0; i < 64000; ++i) values.push_back(random() >> (i % 64));
  return values;
}

TEST(TextWriterTest, AgreesWithPrintf) {
  for (const uint64_t value : Values()) {
    const auto small = static_cast<uint32_t>(value % 1'000'000'000);
    char buffer[128];
    TextWriter out(buffer);
    out.Hex16(value);
    out.Char(' ');
    out.Hex(value);
    out.Text(", ");
    out.Decimal(value);
    out.RightAligned<2>(small);
    out.RightAligned<3>(small);
    out.RightAligned<5>(small);
    out.RightAligned<8>(small);
    out.RightAligned<9>(small);
    ASSERT_EQ(std::string(buffer, out.position()),
              absl::StrFormat("%016x %x, %u%2u%3u%5u%8u%9u", value, value, value, small, small,
                              small, small, small));
  }
}

}  // namespace
}  // namespace pmukit::internal
