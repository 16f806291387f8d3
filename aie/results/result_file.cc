#include "pmukit/aie/results/result_file.h"

#include <algorithm>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "pmukit/aie/ct/metadata.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/json_walk.h"

namespace pmukit::aie::results::internal {
namespace {

using pmukit::internal::TextFile;
using UseRun = absl::FunctionRef<absl::Status(Run&)>;

constexpr std::string_view kPythonEnd = "sys.exit(0)";
constexpr size_t kMostVariables = 1 << 16;
constexpr std::string_view kTooManyVariables = "a probe has more than 65536 variables";

// The compiler prints the words of a read_mem as "[0x00000001, 0x00000002]", quotes included.
void AddItems(std::string_view name, std::string_view list, std::vector<Variable>& variables) {
  constexpr size_t kMostItems = 256;
  list = absl::StripSuffix(absl::StripPrefix(absl::StripAsciiWhitespace(list), "\""), "\"");
  if (!absl::ConsumePrefix(&list, "[") || !absl::ConsumeSuffix(&list, "]")) return;
  size_t index = 0;
  for (std::string_view item : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
    if (index == kMostItems) return;
    item = absl::StripAsciiWhitespace(item);
    uint64_t value = 0;
    const bool is_number = absl::StartsWithIgnoreCase(item, "0x")
                               ? absl::SimpleHexAtoi(item, &value)
                               : absl::SimpleAtoi(item, &value);
    variables.push_back(
        {absl::StrCat(name, "[", index++, "]"), is_number ? std::optional(value) : std::nullopt});
  }
}

// A probe is an object that holds values. The object around probes is a run.
class JsonResult final : public pmukit::internal::JsonVisitor {
 public:
  JsonResult(const TextFile& file, const Layout& layout, UseRun use)
      : file_(file), layout_(layout), use_(use) {}

  absl::Status Read(size_t start) {
    const std::optional<std::string> cause = Walk(file_.text(), start);
    if (!cause) return absl::OkStatus();
    return file_.Error(line(), *cause);
  }

 private:
  bool Open(int /*depth*/, std::string_view key) override {
    list_ = layout_.lists.contains(key) ? key : "";
    items_ = 0;
    return true;
  }

  bool Value(int depth, std::string_view key, const Scalar& value) override {
    if (!key.empty()) {
      probe_depth_ = depth - 1;
      variables_.emplace_back(std::string(key), value.count);
    } else if (!list_.empty()) {  // Other lists, such as that of timestamps(), hold no counters.
      probe_depth_ = depth - 2;
      variables_.emplace_back(absl::StrCat(list_, "[", items_++, "]"), value.count);
    }
    return variables_.size() <= kMostVariables || Stop(kTooManyVariables);
  }

  bool Close(int depth) override {
    list_.clear();
    if (depth == probe_depth_ && !variables_.empty()) {
      if (!run_) run_.emplace(layout_);
      const bool added = Check(run_->AddProbe(variables_));
      variables_.clear();
      EvictOldPages();
      return added;
    }
    if (depth >= probe_depth_ || !run_) return true;
    const bool used = Check(use_(*run_));
    run_.reset();
    return used;
  }

  bool Check(const absl::Status& status) { return status.ok() || Stop(status.message()); }

  void EvictOldPages() {
    constexpr size_t kStep = 8 << 20;
    if (position() - evicted_ < 2 * kStep) return;
    file_.Evict(file_.text().substr(evicted_, kStep));
    evicted_ += kStep;
  }

  const TextFile& file_;
  const Layout& layout_;
  UseRun use_;
  std::optional<Run> run_;
  std::vector<Variable> variables_;
  std::string list_;  // The open one, if it is of a read_mem.
  size_t items_ = 0;
  int probe_depth_ = 0;
  size_t evicted_ = 0;
};

absl::StatusOr<ct::Metadata> MetadataIn(const TextFile& file, std::optional<Array>& recorded) {
  ct::Metadata metadata;
  pmukit::internal::Lines lines(file);
  for (std::optional<std::string_view> line; metadata.empty() && (line = lines.Next());) {
    if (!recorded && line->starts_with("# Counters")) recorded = ct::internal::ArrayIn(*line);
    PMUKIT_RETURN_IF_ERROR(ct::internal::ReadMetadata(*line, file, lines, metadata));
  }
  return metadata;
}

bool IsPython(std::string_view text) {
  text = text.substr(0, pmukit::internal::StartOfJson(text).value_or(SIZE_MAX));
  return absl::StrContains(text, "__name__") ||
         absl::StrContains(text, ct::internal::kMetadataBegin) ||
         absl::StrContains(text, kPythonEnd);
}

// It has no probe names: each timestamp starts a sample.
absl::Status ReadPython(const TextFile& file, const Layout& layout, UseRun use,
                        std::vector<std::string>& warnings) {
  Run run(layout);
  std::vector<Variable> variables;
  size_t sample_line = 1;
  const auto end_sample = [&] {
    const absl::Status status = run.AddProbe(variables);
    variables.clear();
    return status.ok() ? status : file.Error(sample_line, status.message());
  };
  bool exited = false;
  pmukit::internal::Lines lines(file);
  while (const std::optional<std::string_view> line = lines.Next()) {
    exited |= line->starts_with(kPythonEnd);
    const size_t equals = line->find('=');
    const std::string_view name = absl::StripTrailingAsciiWhitespace(line->substr(0, equals));
    const bool is_header = name.starts_with("if __name__");
    const bool starts_sample = layout.samples.contains(name) || ct::internal::IdOfTimestamp(name);
    if (exited && (is_header || starts_sample || line->starts_with('{'))) {
      return file.Error(lines.number(),
                        "a second result starts here; give each as a file of its own");
    }
    if (exited || is_header || equals == std::string_view::npos || line->starts_with('#')) continue;
    Variable variable = {std::string(name), {}};
    if (uint64_t value = 0; absl::SimpleAtoi(line->substr(equals + 1), &value)) {
      variable.value = value;
    }
    if (starts_sample) {
      PMUKIT_RETURN_IF_ERROR(end_sample());
      sample_line = lines.number();
    }
    if (variables.size() >= kMostVariables) return file.Error(lines.number(), kTooManyVariables);
    const size_t before = variables.size();
    if (!variable.value && (!layout.has_own_names || layout.lists.contains(name))) {
      AddItems(name, line->substr(equals + 1), variables);
    }
    if (variables.size() == before) variables.push_back(std::move(variable));
  }
  // In a file that is cut off, the last number may be too.
  if (!exited) {
    warnings.push_back(file.Message(
        lines.number(),
        "the result lacks its sys.exit(0), so it is cut off; its last sample is left out"));
    variables.clear();
  }
  PMUKIT_RETURN_IF_ERROR(end_sample());
  return use(run);
}

}  // namespace

absl::Status ReadResult(const TextFile& file, const Layout* layout, UseOrigin use_origin,
                        UseRun use, std::vector<std::string>& warnings) {
  // The first lines usually tell, and a look at all would bring the whole file into memory.
  const bool json = !IsPython(file.text().substr(0, 64 << 10)) && !IsPython(file.text());
  const std::optional<size_t> start =
      json ? pmukit::internal::StartOfJson(file.text()) : std::nullopt;
  if (json && !start) {
    return file.Error(1, "this is no Python result, and no line starts a JSON one with its '{'");
  }
  const auto warn = [&](const auto&... parts) {
    warnings.push_back(absl::StrCat(file.name(), ": ", parts...));
  };
  Layout own;
  if (!json) {
    std::optional<Array> recorded;
    PMUKIT_ASSIGN_OR_RETURN(const ct::Metadata metadata, MetadataIn(file, recorded));
    PMUKIT_RETURN_IF_ERROR(use_origin(metadata, recorded));
    own = LayoutOf(metadata);
    const bool agrees = layout != nullptr && Agree(own, *layout);
    if (!metadata.empty() && layout != nullptr && !agrees) {
      warn("it is of another script than the one given, so its own metadata is used");
    }
    if (agrees) own.probes = layout->probes;
    const bool script_knows_more =
        agrees && (!layout->lists.empty() || layout->swapped_counters + own.swapped_counters > 0);
    if (!metadata.empty() && !script_knows_more) layout = &own;
  } else if (layout != nullptr) {
    own = *layout;
    layout = &own;
    if (const size_t lost = DropOverwritten(own); lost > 0) {
      warn("JSON lost ", lost, " of the reads, whose names the script uses twice");
    }
  }
  if (layout == nullptr) {
    return file.Error(
        1, json ? "a JSON result does not say what its counters are; give its script with --ct"
                : "this Python result has no counter metadata; give its script with --ct");
  }
  if (layout->unknown_counters > 0) {
    warn(layout->unknown_counters,
         " of the reads are of events or registers that are not known, and are left out");
  }
  if (layout->unset_counters > 0) {
    warn(layout->unset_counters, " of the reads are of counters that the script never sets up");
  }
  if (layout->swapped_counters > 0) {
    warn(layout->swapped_counters,
         " of the reads are of the DMA group with its mask swapped between input and output, as "
         "release 0.1 wrote it; they are shown as the stalls that they really count");
  }
  bool has_probes = false;
  const auto note_and_use = [&](Run& run) {
    has_probes |= !run.empty();
    return run.empty() ? absl::OkStatus() : use(run);
  };
  PMUKIT_RETURN_IF_ERROR(json ? JsonResult(file, *layout, note_and_use).Read(*start)
                              : ReadPython(file, *layout, note_and_use, warnings));
  if (!has_probes) return file.Error(1, "this holds no sample of the script's probes");
  return absl::OkStatus();
}

}  // namespace pmukit::aie::results::internal
