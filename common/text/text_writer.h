#ifndef PMUKIT_COMMON_TEXT_TEXT_WRITER_H_
#define PMUKIT_COMMON_TEXT_TEXT_WRITER_H_

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "pmukit/common/base/endian.h"

namespace pmukit::internal {

// Formats text on hot paths. Numbers are converted many digits at a time.
// Nothing is checked: the caller makes room for the text and kSlack more bytes, which may be
// overwritten.
class TextWriter {
 public:
  static constexpr size_t kSlack = 16;

  explicit TextWriter(char* start) : at_(start) {}

  char* position() const { return at_; }
  void Skip(size_t count) { at_ += count; }

  void Char(char c) { *at_++ = c; }

  void Text(std::string_view text) {
    std::memcpy(at_, text.data(), text.size());
    at_ += text.size();
  }

  // As printf's "%016x". The compiler maps these vectors to the target's baseline, such as SSE2.
  void Hex16(uint64_t value) {
    using Bytes [[gnu::vector_size(16)]] = uint8_t;
    using SignedBytes [[gnu::vector_size(16)]] = int8_t;
    using Words [[gnu::vector_size(16)]] = uint64_t;
    const uint64_t first_digits_first =
        std::endian::native == std::endian::little ? __builtin_bswap64(value) : value;
    const Words words = {first_digits_first, 0};
    const auto nibbles = std::bit_cast<SignedBytes>(
        __builtin_shufflevector(std::bit_cast<Bytes>(words >> 4), std::bit_cast<Bytes>(words), 0,
                                16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23) &
        0xf);
    const SignedBytes digits = nibbles + '0' + ((nibbles > 9) & ('a' - '0' - 10));
    std::memcpy(at_, &digits, sizeof digits);
    at_ += sizeof digits;
  }

  // As "%x".
  void Hex(uint64_t value) {
    const int zeros = std::countl_zero(value | 1) / 4;
    Hex16(value << (4 * zeros));
    at_ -= zeros;
  }

  // As "%u".
  void Decimal(uint64_t value) {
    if (value < kEightDigitLimit) return ShortDecimal(static_cast<uint32_t>(value));
    const uint64_t upper = value / kEightDigitLimit;
    if (upper < kEightDigitLimit) {
      ShortDecimal(static_cast<uint32_t>(upper));
    } else {
      ShortDecimal(static_cast<uint32_t>(upper / kEightDigitLimit));
      Word(EightDigits(upper % kEightDigitLimit) | kZeros, 8);
    }
    Word(EightDigits(value % kEightDigitLimit) | kZeros, 8);
  }

  // As "%*u", for a value below 10^9 and a width from 2 to 9.
  template <int kWidth>
  void RightAligned(uint32_t value) {
    static_assert(kWidth >= 2 && kWidth <= 9);
    if constexpr (kWidth == 9) {
      if (value >= kEightDigitLimit) return Decimal(value);
      Char(' ');
      return RightAligned<8>(value);
    } else if (value < (kWidth == 2 ? 100 : kSmallNumbers.size())) {
      Word((uint64_t{kSmallNumbers[value]} << 32 | kSpaces >> 32) >> (8 * (8 - kWidth)), kWidth);
      return;
    }
    if (value >= kEightDigitLimit) return Decimal(value);
    const uint64_t digits = EightDigits(value);
    const int zeros = LeadingZeros(digits);
    const int dropped = std::min(zeros, std::max(8 - kWidth, 0));
    // '0' and ' ' differ in one bit.
    const uint64_t text = digits | kSpaces | (kZeros ^ kSpaces) << (8 * zeros);
    Word(text >> (8 * dropped), 8 - dropped);
  }

 private:
  static constexpr uint32_t kEightDigitLimit = 100'000'000;
  static constexpr uint64_t kEachByte = 0x0101010101010101;
  static constexpr uint64_t kZeros = '0' * kEachByte;
  static constexpr uint64_t kSpaces = ' ' * kEachByte;

  // "   0" to " 999", the first character in the lowest byte.
  static constexpr auto kSmallNumbers = [] {
    std::array<uint32_t, 1000> texts = {};
    for (uint32_t n = 0; n < texts.size(); ++n) {
      const uint32_t hundreds = n < 100 ? ' ' : '0' + (n / 100);
      const uint32_t tens = n < 10 ? ' ' : '0' + (n / 10 % 10);
      texts[n] = ' ' | hundreds << 8 | tens << 16 | ('0' + n % 10) << 24;
    }
    return texts;
  }();

  // One digit's value in each byte, the first digit in the lowest. Each step halves the lanes, and
  // divides them all at once by multiplying with a reciprocal.
  static uint64_t EightDigits(uint32_t value) {
    const uint64_t fours = value / 10000 | uint64_t{value % 10000} << 32;
    const uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t twos = hundreds | (fours - 100 * hundreds) << 16;
    const uint64_t tens = (twos * 103 >> 10) & 0x000f000f000f000f;
    return tens | (twos - 10 * tens) << 8;
  }

  // At most 7, so that zero keeps a digit.
  static int LeadingZeros(uint64_t digits) {
    return std::countr_zero(digits | uint64_t{1} << 56) / 8;
  }

  void ShortDecimal(uint32_t value) {
    const uint64_t digits = EightDigits(value);
    const int zeros = LeadingZeros(digits);
    Word((digits | kZeros) >> (8 * zeros), 8 - zeros);
  }

  void Word(uint64_t characters, int count) {
    StoreLittle(characters, at_);
    at_ += count;
  }

  char* at_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_TEXT_WRITER_H_
