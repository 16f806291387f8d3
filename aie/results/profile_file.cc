#include "pmukit/aie/results/profile_file.h"

#include <algorithm>
#include <array>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"
#include "re2/re2.h"

namespace pmukit::aie::results::internal {
namespace {

using pmukit::internal::Quoted;
using pmukit::internal::TextFile;
using pmukit::internal::Trim;

constexpr size_t kMostCounters = 1 << 16;

enum Field : uint8_t {
  kTimestamp,
  kColumn,
  kRow,
  kStart,
  kEnd,
  kValue,
  kReset,
  kTimer,
  kPayload,
  kFields
};
constexpr Field kFirstOptional = kReset;

struct FieldFacts {
  std::string_view name;
  uint64_t most;
};
constexpr FieldFacts kFieldFacts[kFields] = {{"timestamp", 1'000'000'000'000},
                                             {"column", 511},
                                             {"row", 31},
                                             {"start", UINT16_MAX},
                                             {"end", UINT16_MAX},
                                             {"value", UINT64_MAX},
                                             {"reset", UINT16_MAX},
                                             {"timer", UINT64_MAX},
                                             {"payload", UINT64_MAX}};

absl::Status Refuse(const auto&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// No cell of this format holds a separator, so quotes are only dropped.
void SplitCells(std::string_view line, char separator, std::vector<std::string_view>& cells) {
  cells.clear();
  for (std::string_view cell : absl::StrSplit(line, separator)) {
    cell = Trim(cell);
    if (cell.size() >= 2 && cell.front() == '"' && cell.back() == '"') {
      cell = Trim(cell.substr(1, cell.size() - 2));
    }
    cells.push_back(cell);
  }
}

// A spreadsheet may have saved it with a decimal comma.
std::optional<double> DecimalOf(std::string_view text, double most) {
  double number = 0;
  const bool is_number = absl::SimpleAtod(text, &number) ||
                         absl::SimpleAtod(absl::StrReplaceAll(text, {{",", "."}}), &number);
  return is_number && number >= 0 && number <= most ? std::optional(number) : std::nullopt;
}

// Its errors are only the cause.
class ProfileReader {
 public:
  absl::Status Add(std::string_view line, size_t number) {
    return separator_ == '\0' ? AddHeading(line) : AddRow(line, number);
  }

  // The writer ends each row with a separator, so a last line without it is cut off.
  bool IsWholeRow(std::string_view line) const {
    return separator_ == '\0' || std::ranges::count(line, separator_) >= separators_;
  }
  bool has_columns() const { return separator_ != '\0'; }
  ProfileFile Take() { return std::move(profile_); }

 private:
  absl::Status AddHeading(std::string_view line) {
    static constexpr LazyRE2 kFact = {
        R"re((?i)"?(File Version|Hardware generation|Clock frequency \(MHz\))[\s":,;]+(.*?)[\s",;]*)re"};
    static constexpr LazyRE2 kTraced = {
        R"re((?i)"?(\d{1,6})[\s",;]+(\d{1,6})[\s",;]+(aie|mem)_trace[\s",;]*)re"};
    std::string_view key;
    std::string_view text;
    if (RE2::FullMatch(line, *kFact, &key, &text)) {
      const bool is_clock = absl::StartsWithIgnoreCase(key, "Clock");
      const std::optional<double> number = DecimalOf(text, 100000);
      if (!number || (is_clock && *number < 1)) return Refuse(key, " cannot be ", Quoted(text));
      (is_clock                                  ? profile_.clock_mhz
       : absl::StartsWithIgnoreCase(key, "File") ? profile_.version
                                                 : profile_.generation) = number;
    } else if (Tile tile; RE2::FullMatch(line, *kTraced, &tile.column, &tile.row, &key)) {
      (absl::EqualsIgnoreCase(key, "aie") ? profile_.traced_cores : profile_.traced_memory_tiles)
          .insert(tile);
    } else if (absl::StrContainsIgnoreCase(line, "timestamp")) {
      return AddColumnNames(line);
    }
    return absl::OkStatus();
  }

  absl::Status AddColumnNames(std::string_view line) {
    const size_t first = line.find_first_of(",;\t");
    if (first == std::string_view::npos) return absl::OkStatus();
    SplitCells(line, line[first], cells_);
    for (size_t field = 0; field < kFields; ++field) {
      const auto cell = std::ranges::find_if(cells_, [&](std::string_view name) {
        return absl::EqualsIgnoreCase(name, kFieldFacts[field].name);
      });
      places_[field] =
          cell == cells_.end() ? std::nullopt : std::optional<size_t>(cell - cells_.begin());
      if (places_[field] || field >= kFirstOptional) continue;
      // A title may speak of timestamps too.
      return field == kTimestamp
                 ? absl::OkStatus()
                 : Refuse("the table has no column ", Quoted(kFieldFacts[field].name));
    }
    separator_ = line[first];
    separators_ = std::ssize(cells_) - 1;
    while (cells_.back().empty()) cells_.pop_back();
    named_columns_ = std::ssize(cells_);
    return absl::OkStatus();
  }

  absl::Status AddRow(std::string_view line, size_t number) {
    SplitCells(line, separator_, cells_);
    if (line.starts_with("# ") || std::ranges::all_of(cells_, &std::string_view::empty))
      return absl::OkStatus();
    if (IsHeading(cells_.front())) {
      return Refuse("a second result starts here; give each as a file of its own");
    }
    if (std::ranges::any_of(cells_.begin() + std::min(named_columns_, std::ssize(cells_)),
                            cells_.end(), [](std::string_view cell) { return !cell.empty(); })) {
      return Refuse("the row has more cells than the table has columns");
    }
    std::array<uint64_t, kFields> numbers = {};
    std::optional<double> milliseconds;
    for (size_t field = 0; field < kFields; ++field) {
      const auto& [name, most] = kFieldFacts[field];
      if (!places_[field]) continue;
      if (*places_[field] >= cells_.size()) return Refuse("the row lacks its ", name);
      const std::string_view cell = cells_[*places_[field]];
      if (field == kTimestamp) {
        milliseconds = DecimalOf(cell, static_cast<double>(most));
        if (!milliseconds)
          return Refuse("the timestamp ", Quoted(cell), " is no number of milliseconds");
      } else if (!absl::SimpleAtoi(cell, &numbers[field]) || numbers[field] > most) {
        return Refuse("the ", name, " ", Quoted(cell), " is not a whole number",
                      most == UINT64_MAX ? "" : absl::StrCat(" up to ", most));
      }
    }
    return AddPoll(numbers, *milliseconds, number);
  }

  static bool IsHeading(std::string_view cell) {
    return !cell.empty() && cell.front() > '9' &&
           (absl::EqualsIgnoreCase(cell, "HEADER") || absl::EqualsIgnoreCase(cell, "timestamp") ||
            absl::StartsWithIgnoreCase(cell, "Target device"));
  }

  absl::Status AddPoll(const std::array<uint64_t, kFields>& row, double milliseconds, size_t line) {
    const std::array key = {row[kColumn], row[kRow],   row[kStart],
                            row[kEnd],    row[kReset], row[kPayload]};
    const auto [index, is_new] = indexes_.try_emplace(key, indexes_.size());
    if (indexes_.size() > kMostCounters)
      return Refuse("the file has more than ", kMostCounters, " counters");
    if (is_new) {
      profile_.counters.push_back({{static_cast<int>(row[kColumn]), static_cast<int>(row[kRow])},
                                   row[kStart],
                                   row[kEnd],
                                   row[kReset],
                                   places_[kPayload] ? std::optional(row[kPayload]) : std::nullopt,
                                   line});
    }
    PolledCounter& counter = profile_.counters[index->second];
    if (!is_new && milliseconds < counter.milliseconds.back()) {
      return Refuse(
          "the timestamp is before that of this counter's last row; sort the rows by time");
    }
    counter.milliseconds.push_back(milliseconds);
    counter.timers.push_back(row[kTimer]);
    // Only the microcontroller's counters, which are left out, have more bits.
    counter.values.push_back(static_cast<uint32_t>(row[kValue]));
    return absl::OkStatus();
  }

  ProfileFile profile_;
  char separator_ = '\0';
  ptrdiff_t separators_ = 0;  // In the row of names.
  ptrdiff_t named_columns_ = 0;
  std::array<std::optional<size_t>, kFields> places_;
  std::vector<std::string_view> cells_;
  absl::flat_hash_map<std::array<uint64_t, 6>, size_t> indexes_;
};

}  // namespace

bool IsProfileFile(std::string_view text) {
  static const RE2 kMark(R"re((?im)^[ \t"]*(?:METRIC_(?:SETS|DATA)\b|timestamp[ "]*[,;\t]))re",
                         RE2::Latin1);
  constexpr size_t kHead = 16 << 10;
  return RE2::PartialMatch(text.substr(0, kHead), kMark);
}

absl::StatusOr<ProfileFile> ReadProfileFile(const TextFile& file,
                                            std::vector<std::string>& warnings) {
  ProfileReader reader;
  pmukit::internal::Lines lines(file);
  const char* const end = file.text().data() + file.text().size();
  while (const std::optional<std::string_view> line = lines.Next()) {
    if (!line->empty() && line->data() + line->size() == end && !reader.IsWholeRow(*line)) {
      warnings.push_back(file.Message(lines.number(), "the last row is cut off, and is left out"));
    } else if (const absl::Status status = reader.Add(*line, lines.number()); !status.ok()) {
      return file.Error(lines.number(), status.message());
    }
  }
  if (!reader.has_columns()) {
    return file.Error(lines.number(),
                      "no line names the columns timestamp, column, row, start, end and value");
  }
  return reader.Take();
}

}  // namespace pmukit::aie::results::internal
