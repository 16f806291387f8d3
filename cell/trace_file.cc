#include "pmukit/cell/trace_file.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pmukit/common/base/endian.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/raw_input.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::cell {
namespace {

using pmukit::internal::RawInput;
using pmukit::internal::TextFile;
using Use = absl::FunctionRef<void(std::span<const TraceRecord>)>;

constexpr size_t kMostBytes = size_t{32} << 30;
constexpr size_t kRecordBytes = 16;
constexpr size_t kHalfDigits = 16;
constexpr size_t kBatch = 1024;

// Whether every other byte is a character, and the rest are 0.
bool IsAsciiInUtf16(std::string_view start) {
  const size_t high = start.starts_with('\0') ? 0 : 1;
  for (size_t at = 0; at < start.size(); ++at) {
    const bool is_character = absl::ascii_isgraph(start[at]) || absl::ascii_isspace(start[at]);
    if (at % 2 == high ? start[at] != '\0' : !is_character) return false;
  }
  return start.size() >= 4 * kHalfDigits;
}

// Program counters can look like anything, but hardly all like text.
bool LooksLikeText(std::string_view contents) {
  const std::string_view start = contents.substr(0, 4096);
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    return std::ranges::count(start, '\0') >=
           std::ssize(start) / 3;  // UTF-16, which is refused by name.
  }
  if (IsAsciiInUtf16(start)) return true;
  const auto is_control = [](unsigned char c) { return c < ' ' && !absl::ascii_isspace(c); };
  const auto is_high = [](unsigned char c) { return c >= 0x80; };
  const auto is_odd = [&](unsigned char c) { return is_control(c) || is_high(c); };
  if (std::ranges::count_if(start, is_odd) <= std::ssize(start) / 10) return true;
  return std::ranges::none_of(start, is_control) &&
         std::ranges::count_if(start, is_high) <= std::ssize(start) / 2 &&
         (absl::StrContains(start, '\n') ||
          std::ranges::none_of(absl::StripPrefix(start, "\xef\xbb\xbf"), is_high));
}

template <typename Load>
absl::Status ReadBinary(const RawInput& input, Load load, Use use) {
  const std::string_view bytes = input.contents().value_or("");
  if (const size_t extra = bytes.size() % kRecordBytes; extra != 0) {
    return absl::InvalidArgumentError(
        absl::StrCat(input.name(), ": byte ", bytes.size() - extra, ": the last record has ", extra,
                     " of its 16 bytes; the file is cut off, or is no binary trace"));
  }
  constexpr size_t kEvictedAtOnce = 16 << 20;
  std::array<TraceRecord, kBatch> batch;
  for (size_t at = 0; at < bytes.size();) {
    const size_t count = std::min(kBatch, (bytes.size() - at) / kRecordBytes);
    for (size_t i = 0; i < count; ++i, at += kRecordBytes) {
      batch[i] = {load(&bytes[at]), load(&bytes[at + 8])};
    }
    use({batch.data(), count});
    if (at % kEvictedAtOnce == 0) input.Evict(bytes.substr(at - kEvictedAtOnce, kEvictedAtOnce));
  }
  return absl::OkStatus();
}

// A line holds whole records, or one half, in any equal grouping of its digits.
class HexReader {
 public:
  HexReader(const TextFile& file, Use use) : file_(file), use_(use) {}

  absl::StatusOr<std::vector<std::string>> Read() {
    while (const std::optional<std::string_view> line = lines_.Next()) {
      PMUKIT_RETURN_IF_ERROR(ReadLine(line->substr(0, line->find('#'))));
    }
    if (half_line_ != 0) return file_.Error(half_line_, "this record lacks its second half");
    if (!started_ && title_line_ != 0) {
      return file_.Error(title_line_, "this is no record of 32 hex digits, and none follows");
    }
    use_(batch_);
    if (title_line_ == 0) return std::vector<std::string>();
    return std::vector{
        file_.Message(title_line_, "the text above the first record is taken for a title")};
  }

 private:
  absl::Status ReadLine(std::string_view line) {
    words_.clear();
    size_t prefixed = 0;
    size_t digits = 0;
    std::optional<std::string_view> other;
    for (std::string_view word :
         absl::StrSplit(line, absl::ByAnyChar(" \t,;\""), absl::SkipEmpty())) {
      const std::string_view whole = word;
      prefixed += absl::ConsumePrefix(&word, "0x") || absl::ConsumePrefix(&word, "0X") ? 1 : 0;
      if (!other && (word.empty() || !std::ranges::all_of(word, absl::ascii_isxdigit))) {
        other = whole;
      }
      digits += std::ranges::count_if(word, absl::ascii_isxdigit);
      words_.push_back(word);
    }
    if (words_.empty()) return absl::OkStatus();
    if (other) {
      const bool is_title = !started_ && prefixed == 0 && digits < 2 * kHalfDigits - 4 &&
                            std::ranges::none_of(
                                words_,
                                [](std::string_view word) {
                                  return std::ranges::count_if(word, absl::ascii_isxdigit) >= 12;
                                });
      if (!is_title) return Error(pmukit::internal::Quoted(*other), " is no hex number");
      if (title_line_ == 0) title_line_ = lines_.number();
      return absl::OkStatus();
    }
    started_ = true;
    return ReadWords(prefixed, digits);
  }

  absl::Status ReadWords(size_t prefixed, size_t digits) {
    const bool equal = std::ranges::all_of(
        words_, [&](std::string_view word) { return word.size() == words_[0].size(); });
    // Two 0x numbers are the halves, as printed without leading zeros; but two of 8 digits could be
    // one half.
    const bool two_halves = words_.size() == 2 && prefixed == 2 &&
                            std::max(words_[0].size(), words_[1].size()) <= kHalfDigits;
    if (two_halves && equal && digits == kHalfDigits) {
      return Error("this could be one half of a record, or two; write each half with 16 digits");
    }
    if (!two_halves && (!equal || (digits != kHalfDigits && digits % (2 * kHalfDigits) != 0))) {
      return Error("the line has ", digits, " hex digits", equal ? "" : " in unequal groups",
                   ", but a record has 32, and a half 16");
    }
    for (const std::string_view word : words_) {
      padded_ |= word.size() == kHalfDigits && word.front() == '0';
    }
    if (two_halves && padded_ && digits != 2 * kHalfDigits) {
      return Error("a half has fewer digits than the others, so it is cut off");
    }
    if (half_line_ != 0 && (two_halves || digits != kHalfDigits)) {
      return file_.Error(half_line_, "this record lacks its second half");
    }
    digits_.clear();
    for (const std::string_view word : words_) {
      digits_.append(two_halves ? kHalfDigits - word.size() : 0, '0').append(word);
    }
    for (size_t at = 0; at < digits_.size(); at += kHalfDigits) {
      uint64_t half = 0;
      std::from_chars(&digits_[at], &digits_[at] + kHalfDigits, half, 16);
      AddHalf(half);
    }
    return absl::OkStatus();
  }

  void AddHalf(uint64_t half) {
    if (half_line_ == 0) {
      first_ = half;
      half_line_ = lines_.number();
      return;
    }
    half_line_ = 0;
    batch_.push_back({first_, half});
    if (batch_.size() < kBatch) return;
    use_(batch_);
    batch_.clear();
  }

  absl::Status Error(const auto&... parts) const {
    return file_.Error(lines_.number(), absl::StrCat(parts...));
  }

  const TextFile& file_;
  Use use_;
  pmukit::internal::Lines lines_{file_};
  std::vector<std::string_view> words_;
  std::string digits_;
  std::vector<TraceRecord> batch_;
  uint64_t first_ = 0;
  size_t half_line_ = 0;  // Of a first half that waits for its second.
  size_t title_line_ = 0;
  bool started_ = false;
  bool padded_ = false;  // Some half has leading zeros.
};

}  // namespace

absl::StatusOr<std::vector<std::string>> ReadTrace(Input input, TraceEncoding encoding, Use use) {
  PMUKIT_ASSIGN_OR_RETURN(RawInput whole, RawInput::Whole(std::move(input), kMostBytes));
  const std::string_view contents = whole.contents().value_or("");
  if (contents.size() > kMostBytes) {
    return absl::InvalidArgumentError(whole.name() + ": is larger than the limit of 32 GiB");
  }
  if (encoding == TraceEncoding::kAuto && contents.starts_with("PERFILE2")) {
    return absl::InvalidArgumentError(whole.name() + ": is a perf.data file, not an SPU trace");
  }
  if (encoding == TraceEncoding::kHex ||
      (encoding == TraceEncoding::kAuto && LooksLikeText(contents))) {
    PMUKIT_ASSIGN_OR_RETURN(const TextFile file, TextFile::From(std::move(whole), kMostBytes));
    return HexReader(file, use).Read();
  }
  const auto little = [](const char* bytes) {
    return pmukit::internal::LoadLittle<uint64_t>(bytes);
  };
  const auto big = [&](const char* bytes) { return __builtin_bswap64(little(bytes)); };
  PMUKIT_RETURN_IF_ERROR(encoding == TraceEncoding::kLittleEndian ? ReadBinary(whole, little, use)
                                                                  : ReadBinary(whole, big, use));
  return std::vector<std::string>();
}

}  // namespace pmukit::cell
