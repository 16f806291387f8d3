#include "pmukit/aie/ct/metadata.h"

#include <algorithm>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/names.h"
#include "pmukit/common/text/json_walk.h"
#include "pmukit/common/text/spaces.h"
#include "re2/re2.h"

namespace pmukit::aie::ct::internal {
namespace {

constexpr std::string_view kModules[] = {"shim", "memtile", "core", "mem"};

// Where the metadata's name is not the signal's own.
constexpr std::pair<Signal, std::string_view> kEventNames[] = {
    {Signal::kRunning, "r"},
    {Signal::kStalled, "s"},
    {Signal::kDmaActivity, "dma_stalls"},
    {Signal::kLockAlone, "lock_excl"},
};

// These have no direction in the metadata, and their channel in their name.
bool IsNamedWithChannel(Signal signal) {
  return signal == Signal::kLockStarvation || signal == Signal::kLockBackpressure;
}

std::string EventName(const Metric& metric) {
  for (const auto& [signal, name] : kEventNames) {
    if (signal == metric.signal) return std::string(name);
  }
  return IsNamedWithChannel(metric.signal)
             ? absl::StrCat(NameOf(metric.signal), "_ch", metric.channel)
             : std::string(NameOf(metric.signal));
}

std::optional<Signal> SignalOf(std::string_view event) {
  absl::ConsumePrefix(&event, "memtile_");
  for (const auto& [signal, name] : kEventNames) {
    if (name == event) return signal;
  }
  const auto signal =
      std::ranges::find(AllSignals(), event, [](Signal one) { return NameOf(one); });
  return signal == AllSignals().end() ? std::nullopt : std::optional(*signal);
}

// "i" is input to the array at the interface, and input to the tile elsewhere.
Direction InputOf(Module module) {
  return module == Module::kInterface ? Direction::kMm2s : Direction::kS2mm;
}
Direction OutputOf(Module module) {
  return module == Module::kInterface ? Direction::kS2mm : Direction::kMm2s;
}

std::string_view Uncommented(std::string_view line) {
  return pmukit::internal::TrimStart(absl::StripPrefix(line, "#"));
}

constexpr std::string_view kFaultyEntry =
    "an entry of the counter metadata needs small numbers for col, row, ctr and ch";

class LabelReader final : public pmukit::internal::JsonVisitor {
 public:
  LabelReader(size_t line_before, Metadata& metadata)
      : line_before_(line_before), metadata_(metadata) {}

  bool Open(int depth, std::string_view key) override {
    // An older form also has a list under "counter_metadata", which repeats the others.
    if (uint64_t id = 0; depth == 1) {
      labels_ = absl::SimpleAtoi(key, &id) ? &metadata_[id] : nullptr;
    }
    if (depth == 2) {
      entry_ = {.label = {.line = line_before_ + line(), .counter = {{-1, -1}, {}, -1}}};
    }
    return true;
  }

  bool Value(int depth, std::string_view key, const Scalar& value) override {
    if (depth != 3 || labels_ == nullptr) return true;
    CounterId& counter = entry_.label.counter;
    if (key == "col") return Store(value, counter.tile.column);
    if (key == "row") return Store(value, counter.tile.row);
    if (key == "ctr") return Store(value, counter.index);
    if (key == "ch") return Store(value, entry_.channel);
    if (key == "event") entry_.label.event = value.text.value_or("");
    if (key == "dir") {
      entry_.direction = value.text.value_or("").empty() ? '\0' : value.text->front();
    }
    if (key == "mod" || key == "module") {
      const auto* const module = std::ranges::find(kModules, value.text);
      if (module != std::end(kModules)) entry_.module = static_cast<Module>(module - kModules);
    }
    return true;
  }

  bool Close(int depth) override {
    if (depth != 2 || labels_ == nullptr) return true;
    Label& label = entry_.label;
    const Module module = label.counter.module =
        entry_.module.value_or(label.counter.tile.row == 0 ? Module::kInterface : Module::kCore);
    std::string_view event = label.event;
    const bool names_channel = event.ends_with("_ch0") || event.ends_with("_ch1");
    const std::optional<Signal> signal =
        SignalOf(event.substr(0, event.size() - (names_channel ? 4 : 0)));
    if (names_channel) {
      if (signal && IsNamedWithChannel(*signal)) {
        label.metric = {module, *signal, Direction::kS2mm,
                        static_cast<uint8_t>(event.back() - '0')};
      }
    } else if (signal && !IsOfChannel(*signal)) {
      label.metric = {module, *signal};
    } else if (signal && (entry_.direction == 'i' || entry_.direction == 'o') &&
               entry_.channel < 256) {
      label.metric = {module, *signal, entry_.direction == 'i' ? InputOf(module) : OutputOf(module),
                      static_cast<uint8_t>(entry_.channel)};
    }
    const bool complete =
        std::min({label.counter.tile.column, label.counter.tile.row, label.counter.index}) >= 0;
    labels_->push_back(std::move(label));
    return complete || Stop(kFaultyEntry);
  }

 private:
  struct Entry {
    Label label = {};
    std::optional<Module> module = {};
    int channel = 0;
    char direction = '\0';
  };

  bool Store(const Scalar& value, int& number) {
    number = static_cast<int>(value.count.value_or(0));
    return (value.count && *value.count < 1 << 16) || Stop(kFaultyEntry);
  }

  const size_t line_before_;
  Metadata& metadata_;
  std::vector<Label>* labels_ = nullptr;
  Entry entry_;
};

}  // namespace

std::string LabelJson(const Counter& counter) {
  const Metric& metric = counter.metric;
  const char* const direction = metric.direction == InputOf(metric.module) ? R"("i")" : R"("o")";
  return absl::StrFormat(
      R"({"col": %d, "row": %d, "ctr": %d, "ch": %d, "mod": "%s", "dir": %s, "event": "%s"})",
      counter.tile.column, counter.tile.row, counter.index, metric.channel,
      kModules[static_cast<size_t>(metric.module)],
      IsOfChannel(metric.signal) && !IsNamedWithChannel(metric.signal) ? direction : "null",
      EventName(metric));
}

absl::Status ReadMetadata(std::string_view comment, const pmukit::internal::TextFile& file,
                          pmukit::internal::Lines& lines, Metadata& metadata) {
  if (!comment.ends_with(kMetadataBegin) || Uncommented(comment) != kMetadataBegin) {
    return absl::OkStatus();
  }
  const size_t begin = lines.number();
  if (!metadata.empty()) return file.Error(begin, "the counter metadata comes a second time");
  std::string json;
  while (true) {
    const std::optional<std::string_view> line = lines.Next();
    if (!line || !(line->empty() || line->starts_with('#'))) {
      return file.Error(begin, absl::StrCat("the counter metadata lacks its ", kMetadataEnd));
    }
    if (Uncommented(*line) == kMetadataEnd) break;
    json.append(Uncommented(*line)).push_back('\n');
  }
  LabelReader reader(begin, metadata);
  const std::optional<std::string> cause = reader.Walk(json);
  if (!cause) return absl::OkStatus();
  return file.Error(begin + reader.line(), *cause);
}

std::string ArrayComment(const Array& array) {
  return absl::StrCat("# Counters of ", NameOf(array), " with cores from row ",
                      array.first_core_row, ". Written by pmukit.");
}

std::optional<Array> ArrayIn(std::string_view comment) {
  static constexpr LazyRE2 kComment = {R"(# Counters of (\w+) with cores from row ([1-9]\d?)\..*)"};
  std::string_view name;
  int first_core_row = 0;
  if (!RE2::FullMatch(comment, *kComment, &name, &first_core_row)) return std::nullopt;
  const absl::StatusOr<Array> whole = FindArray(name);
  if (!whole.ok()) return std::nullopt;
  Array array = *whole;
  array.columns = 1;
  array.rows += first_core_row - std::exchange(array.first_core_row, first_core_row);
  return array;
}

std::optional<uint64_t> IdOfTimestamp(std::string_view variable) {
  uint64_t id = 0;
  return absl::ConsumePrefix(&variable, "ts_") && absl::SimpleAtoi(variable, &id)
             ? std::optional(id)
             : std::nullopt;
}

}  // namespace pmukit::aie::ct::internal
