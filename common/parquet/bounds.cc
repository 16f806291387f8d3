#include "pmukit/common/parquet/bounds.h"

#include <algorithm>
#include <string>

#include "pmukit/common/base/endian.h"

namespace pmukit::internal::parquet {
namespace {

std::string BytesOf(uint64_t number) {
  std::string bytes(sizeof number, '\0');
  StoreLittle(number, bytes.data());
  return bytes;
}

template <typename Number>
Bounds BoundsAs(std::span<const uint64_t> numbers) {
  auto least = static_cast<Number>(numbers.front());
  Number greatest = least;
  for (const uint64_t number : numbers) {
    least = std::min(least, static_cast<Number>(number));
    greatest = std::max(greatest, static_cast<Number>(number));
  }
  return {BytesOf(least), BytesOf(greatest)};
}

}  // namespace

std::optional<Bounds> BoundsOfFlags(const Bits& flags) {
  if (flags.size() == 0) return std::nullopt;
  return Bounds{{static_cast<char>(flags.AreAll(true))}, {static_cast<char>(!flags.AreAll(false))}};
}

std::optional<Bounds> BoundsOfNumbers(std::span<const uint64_t> numbers, bool are_signed) {
  if (numbers.empty()) return std::nullopt;
  return are_signed ? BoundsAs<int64_t>(numbers) : BoundsAs<uint64_t>(numbers);
}

std::optional<Bounds> BoundsOfTexts(std::span<const std::string_view> texts) {
  if (texts.empty()) return std::nullopt;
  const auto [least, greatest] = std::ranges::minmax(texts);
  if (std::max(least.size(), greatest.size()) > kLongestBound) return std::nullopt;
  return Bounds{std::string(least), std::string(greatest)};
}

}  // namespace pmukit::internal::parquet
