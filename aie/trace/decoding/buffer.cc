#include "pmukit/aie/trace/decoding/buffer.h"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/raw_input.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::aie::trace {
namespace {

using internal::WordReader;
using pmukit::internal::IsSpace;
using pmukit::internal::LoadLittle;
using pmukit::internal::RawInput;

constexpr size_t kMostBytes = size_t{4} << 30;
constexpr size_t kMostTitleLines = 100;
constexpr size_t kEvictionStep = 4 << 20;
constexpr size_t kDigits = 8;
constexpr uint64_t kEachByte = 0x0101010101010101;

bool IsSeparator(char c) { return IsSpace(c) || c == ',' || c == ';' || c == '"'; }

// The top bit of each of the eight characters that is not a hex digit.
uint64_t NonDigits(uint64_t characters) {
  constexpr uint64_t kTopBits = kEachByte * 0x80;
  const auto between = [](uint64_t bytes, char low, char high) {
    return (bytes + (kEachByte * (0x80 - low))) & ~(bytes + (kEachByte * (0x7f - high)));
  };
  const uint64_t ascii = characters & ~kTopBits;
  const uint64_t digits = between(ascii, '0', '9') | between(ascii | (kEachByte * 0x20), 'a', 'f');
  return (~digits | characters) & kTopBits;
}

// Of eight hex digits, the first in the lowest byte. A zero byte counts as the digit 0.
uint32_t ValueOf(uint64_t digits) {
  uint64_t value = (digits & (kEachByte * 0xf)) + ((digits >> 6 & kEachByte) * 9);
  value = (value << 4 | value >> 8) & 0x00ff00ff00ff00ff;
  value = (value << 8 | value >> 16) & 0x0000ffff0000ffff;
  return static_cast<uint32_t>(value << 16 | value >> 32);
}

// Reads the two lines at `text` if each is eight hex digits, as mlir-aie writes them.
constexpr ptrdiff_t kPairSize = 2 * (kDigits + 1);
bool ReadPair(const char* text, uint32_t* words) {
  using Bytes = uint8_t __attribute__((vector_size(16)));
  using Pairs = uint16_t __attribute__((vector_size(16)));
  using Lines = uint64_t __attribute__((vector_size(16)));
  using Values = uint8_t __attribute__((vector_size(8)));
  if (std::endian::native != std::endian::little || text[kDigits] != '\n' ||
      text[kPairSize - 1] != '\n')
    return false;
  const auto characters = std::bit_cast<Bytes>(
      Lines{LoadLittle<uint64_t>(text), LoadLittle<uint64_t>(text + kDigits + 1)});
  const auto letters = std::bit_cast<Bytes>((characters | 0x20) - 'a' < 6);
  const auto digits = std::bit_cast<Lines>(std::bit_cast<Bytes>(characters - '0' < 10) | letters);
  if ((digits[0] & digits[1]) != UINT64_MAX) return false;
  const auto pairs = std::bit_cast<Pairs>((characters & 0xf) + (letters & 9));
  const uint64_t both = __builtin_bswap64(
      std::bit_cast<uint64_t>(__builtin_convertvector(pairs << 4 | pairs >> 8, Values)));
  words[0] = static_cast<uint32_t>(both >> 32);
  words[1] = static_cast<uint32_t>(both);
  return true;
}

std::string_view WithoutPrefix(std::string_view token) {
  return token.starts_with("0x") || token.starts_with("0X") ? token.substr(2) : token;
}

std::string_view FirstToken(std::string_view text) {
  return {text.begin(), std::ranges::find_if(text, IsSeparator)};
}

// It ends before an LF, or before a CR that stands alone.
std::string_view FirstLine(std::string_view text) {
  const size_t end = std::min(text.find_first_of("\r\n"), text.size());
  return text.substr(0, text.substr(end).starts_with("\r\n") ? end + 1 : end);
}

std::optional<uint32_t> ParseWord(std::string_view token) {
  const std::string_view digits = WithoutPrefix(token);
  if (digits.empty() || digits.size() > kDigits) return std::nullopt;
  std::array<char, kDigits> padded;
  padded.fill('0');
  std::ranges::copy(digits, padded.end() - digits.size());
  const auto characters = LoadLittle<uint64_t>(padded.data());
  return NonDigits(characters) == 0 ? std::optional(ValueOf(characters)) : std::nullopt;
}

// A short bare number, such as a year, is more likely part of a title than a header.
bool StartsWithWord(std::string_view line) {
  const std::string_view token =
      FirstToken({std::ranges::find_if_not(line, IsSeparator), line.end()});
  return ParseWord(token) && (token.size() > 4 || token == "0" || WithoutPrefix(token) != token);
}

bool IsText(std::string_view bytes) {
  return std::ranges::none_of(bytes.substr(0, 4096),
                              [](char c) { return static_cast<uint8_t>(c) < ' ' && !IsSpace(c); });
}

}  // namespace

absl::StatusOr<Buffer> Buffer::Open(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(RawInput whole, RawInput::Whole(std::move(input), kMostBytes));
  Buffer buffer;
  buffer.bytes_ = whole.contents().value_or("");
  buffer.input_ = std::make_shared<const RawInput>(std::move(whole));
  if (buffer.bytes_.size() > kMostBytes) {
    return absl::InvalidArgumentError(buffer.name() + ": is larger than the limit of 4 GiB");
  }
  if (buffer.bytes_.starts_with("\xff\xfe") || buffer.bytes_.starts_with("\xfe\xff")) {
    return absl::InvalidArgumentError(buffer.name() + ":1: this is UTF-16; save it as UTF-8");
  }
  buffer.is_text_ = IsText(buffer.bytes_);
  PMUKIT_RETURN_IF_ERROR(buffer.is_text_ ? buffer.SkipTitle() : absl::OkStatus());
  return buffer;
}

absl::Status Buffer::SkipTitle() {
  absl::ConsumePrefix(&bytes_, "\xef\xbb\xbf");
  size_t titles = 0;
  for (; !bytes_.empty() && titles <= kMostTitleLines; ++title_lines_) {
    const std::string_view line = FirstLine(bytes_);
    if (StartsWithWord(line)) return absl::OkStatus();
    if (!std::ranges::all_of(line, IsSeparator)) ++titles;
    bytes_.remove_prefix(std::min(line.size() + 1, bytes_.size()));
  }
  if (titles == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      name() + ":1: this is text, but no line starts with a word in hex, such as 00220001");
}

std::vector<std::string> WordReader::Places(std::span<const uint64_t> offsets) && {
  std::vector<std::string> places;
  std::vector<uint32_t> skipped(1 << 12);
  uint64_t passed = 0;
  for (const uint64_t offset : offsets) {
    for (size_t count = 1; buffer_.is_text_ && count > 0 && passed < offset / 4; passed += count) {
      count = Read(std::span(skipped).first(std::min(skipped.size(), (offset / 4) - passed)));
    }
    places.push_back(absl::StrCat(buffer_.name(), buffer_.is_text_ ? absl::StrCat(":", line()) : "",
                                  ": byte offset ", offset, " (0x", absl::Hex(offset), ")"));
  }
  return places;
}

size_t WordReader::Read(std::span<uint32_t> words) {
  const size_t count = buffer_.is_text_ ? ReadText(words) : ReadRaw(words);
  if (file_position() - evicted_ >= kEvictionStep) Evict();
  return count;
}

size_t WordReader::ReadRaw(std::span<uint32_t> words) {
  const size_t count = std::min(words.size(), rest_.size() / 4);
  if constexpr (std::endian::native == std::endian::little) {
    std::copy_n(rest_.data(), 4 * count, reinterpret_cast<char*>(words.data()));
  } else {
    for (size_t i = 0; i < count; ++i) words[i] = LoadLittle<uint32_t>(&rest_[4 * i]);
  }
  rest_.remove_prefix(4 * count);
  ends_within_word_ = rest_.size() < 4 && rest_.find_first_not_of('\0') != std::string_view::npos;
  return count;
}

size_t WordReader::ReadText(std::span<uint32_t> words) {
  size_t count = 0;
  while (status_.ok()) {
    count += ReadCleanLines(words.subspan(count));
    SkipToWord();
    if (count == words.size() || rest_.empty()) break;
    const std::string_view token = FirstToken(rest_);
    const std::optional<uint32_t> word = ParseWord(token);
    const std::string_view digits = WithoutPrefix(token);
    rest_.remove_prefix(token.size());
    // Digits may be missing from a last line that has no end.
    if (rest_.empty() && digits.size() < kDigits && (digits.empty() || word.value_or(0) != 0)) {
      ends_within_word_ = true;
    } else if (word) {
      words[count++] = *word;
    } else {
      status_ = absl::InvalidArgumentError(
          absl::StrCat(buffer_.name(), ":", line(), ": ", pmukit::internal::Quoted(token),
                       " is not a 32-bit word in hex, such as 00220001 or 0x220001"));
    }
  }
  return count;
}

// Takes lines for as long as each is one word and nothing else.
size_t WordReader::ReadCleanLines(std::span<uint32_t> words) {
  constexpr ptrdiff_t kLongestLine = 12;
  const char* at = rest_.data();
  const char* const end = at + rest_.size();
  size_t count = 0;
  for (; count + 2 <= words.size() && end - at >= kPairSize && ReadPair(at, &words[count]);
       count += 2)
    at += kPairSize;
  for (; count < words.size() && end - at >= kLongestLine; ++count) {
    const char* next = at[1] == 'x' && at[0] == '0' ? at + 2 : at;
    uint64_t digits = LoadLittle<uint64_t>(next);
    if (const uint64_t others = NonDigits(digits); others == 0) {
      next += kDigits;
    } else {
      const int size = std::countr_zero(others) / 8;
      if (size == 0) break;
      digits <<= 64 - (8 * size);
      next += size;
    }
    if (*next != '\n' && (*next != '\r' || *++next != '\n')) break;
    words[count] = ValueOf(digits);
    at = next + 1;
  }
  rest_ = {at, end};
  newlines_ += count;
  return count;
}

void WordReader::SkipToWord() {
  while (!rest_.empty()) {
    if (IsSeparator(rest_.front())) {
      newlines_ += rest_.front() == '\n' ? 1 : 0;
      rest_.remove_prefix(1);
    } else if (rest_.starts_with('#') || rest_.starts_with("//")) {
      rest_.remove_prefix(FirstLine(rest_).size());
    } else {
      return;
    }
  }
}

void WordReader::Evict() {
  // Reading on can map the end of the last part again, so that is evicted once more.
  const size_t from = evicted_ - std::min(evicted_, kEvictionStep);
  evicted_ = file_position();
  buffer_.input_->Evict(buffer_.bytes_.substr(from, evicted_ - from));
}

}  // namespace pmukit::aie::trace
