#include "pmukit/cell/oprofile/loader.h"

#include <algorithm>
#include <deque>
#include <filesystem>
#include <memory>
#include <system_error>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "pmukit/cell/oprofile/cell_masks.h"
#include "pmukit/cell/oprofile/line_parser.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::cell::oprofile::internal {

struct CatalogFiles : std::deque<pmukit::internal::TextFile> {};

namespace {

using enum Finding::Severity;
using pmukit::internal::Quoted;
using pmukit::internal::TextFile;

constexpr std::string_view kEvents = "events";
constexpr std::string_view kUnitMasks = "unit_masks";
constexpr size_t kMostBytes = 16 << 20;
constexpr size_t kMostFiles = 256;
constexpr size_t kMostFindings = 1000;
constexpr size_t kMostEntries = 1024;

class Loader {
 public:
  explicit Loader(Opener open) : open_(open) { catalog_.files = files_; }

  absl::StatusOr<Catalog> Run() && {
    PMUKIT_ASSIGN_OR_RETURN(Input events, open_("", kEvents));
    absl::StatusOr<Input> masks = open_("", kUnitMasks);
    has_mask_file_ = !absl::IsNotFound(masks.status());
    if (has_mask_file_) {
      PMUKIT_RETURN_IF_ERROR(masks.ok() ? ReadFile(*std::move(masks), kUnitMasks) : masks.status());
    } else {
      catalog_.masks = CellMasks();
    }
    for (const Mask& mask : catalog_.masks) masks_by_name_.try_emplace(mask.name, &mask);
    const size_t events_file = files_->size();
    PMUKIT_RETURN_IF_ERROR(ReadFile(std::move(events), kEvents));
    if (catalog_.events.empty() && errors_ == 0) {
      Add(kWarning, {(*files_)[events_file].name(), 1}, "the catalogue has no events");
    }
    return std::move(catalog_);
  }

 private:
  void Add(Finding::Severity severity, Place place, const auto&... parts) {
    if (severity == kWarning && catalog_.findings.size() >= kMostFindings) return;
    errors_ += severity == kError ? 1 : 0;
    catalog_.findings.push_back(
        {severity, place.line, absl::StrCat(parts...), std::string(place.file)});
  }

  absl::Status ReadFile(Input input, std::string_view kind) {
    PMUKIT_ASSIGN_OR_RETURN(TextFile opened, TextFile::From(std::move(input), kMostBytes));
    const TextFile& file = files_->emplace_back(std::move(opened));
    bytes_ += file.text().size();
    if (bytes_ > kMostBytes || files_->size() > kMostFiles) {
      return file.Error(1, absl::StrCat("the includes add up to more than ", kMostBytes >> 20,
                                        " MiB or ", kMostFiles, " files"));
    }
    if (kind == kEvents && catalog_.events.empty()) {
      catalog_.events.reserve(file.text().size() / 128);
    }
    open_files_.push_back(file.name());
    std::vector<Place> titles;
    bool started = false;
    pmukit::internal::Lines lines(file.text());
    for (std::optional<std::string_view> line; errors_ < kMostFindings && (line = lines.Next());) {
      const Place place = {file.name(), lines.number()};
      if (line->empty() || line->front() == '#') continue;
      started = started || !IsProse(*line);
      if (started) {
        PMUKIT_RETURN_IF_ERROR(ReadLine(*line, place, kind));
      } else if (titles.size() < kMostFindings) {
        titles.push_back(place);
      }
    }
    EndMask();
    if (!started && !titles.empty()) {
      Add(kError, titles.front(), "this is no OProfile ", kind,
          " file: no line has a key such as name:");
      titles.clear();
    }
    for (const Place& title : titles) {
      Add(kWarning, title, "this line is taken for a title, and skipped");
    }
    open_files_.pop_back();
    return absl::OkStatus();
  }

  absl::Status ReadLine(std::string_view line, Place place, std::string_view kind) {
    const absl::StatusOr<std::optional<std::string_view>> include = IncludeIn(line);
    absl::Status status = include.status();
    if (status.ok() && *include) return Include(**include, place, kind);
    if (status.ok()) status = kind == kEvents ? ReadEvent(line, place) : ReadMaskLine(line, place);
    if (!status.ok()) Add(kError, place, status.message());
    return absl::OkStatus();
  }

  absl::Status Include(std::string_view cpu, Place place, std::string_view kind) {
    EndMask();
    absl::StatusOr<Input> input = open_(cpu, kind);
    if (absl::IsResourceExhausted(input.status())) return input.status();
    if (!input.ok()) {
      Add(kError, place, "cannot include ", Quoted(cpu), ": ", input.status().message());
    } else if (const auto again = std::ranges::find(open_files_, input->name());
               again != open_files_.end()) {
      Add(kError, place, "include cycle: ", absl::StrJoin(again, open_files_.end(), " -> "), " -> ",
          *again);
    } else {
      return ReadFile(*std::move(input), kind);
    }
    return absl::OkStatus();
  }

  absl::Status ReadEvent(std::string_view line, Place place) {
    Event event = {.place = place};
    bool bare_number = false;
    PMUKIT_RETURN_IF_ERROR(ParseEvent(line, event, bare_number));
    if (bare_number) {
      Add(kWarning, place, "the number lacks its 0x, and is read as ",
          pmukit::internal::Hex(event.number));
    }
    catalog_.events.push_back(event);
    if (event.masks.empty() || event.masks == good_masks_) return absl::OkStatus();
    PMUKIT_RETURN_IF_ERROR(CheckMaskNames(event.masks));
    good_masks_ = event.masks;
    return absl::OkStatus();
  }

  absl::Status CheckMaskNames(std::string_view names) const {
    const Mask* first = nullptr;
    for (const std::string_view name : absl::StrSplit(names, ',')) {
      const auto found = masks_by_name_.find(name);
      if (found == masks_by_name_.end()) {
        return absl::InvalidArgumentError(absl::StrCat(
            "unknown mask ", Quoted(name), has_mask_file_ ? "" : "; the folder has no unit_masks"));
      }
      if (first != nullptr &&
          (first->type != found->second->type || first->type == Mask::Type::kMandatory)) {
        return absl::InvalidArgumentError(
            "masks can be merged only if all are bitmask, or all exclusive");
      }
      first = found->second;
    }
    return absl::OkStatus();
  }

  absl::Status ReadMaskLine(std::string_view line, Place place) {
    absl::Status status;
    if (!IsMaskEntry(line)) {
      EndMask();
      in_mask_ = true;
      status = ParseMaskHeader(line, catalog_.masks.emplace_back(Mask{.place = place}));
      catalog_.masks.back().entries.reserve(8);
    } else if (!in_mask_) {
      status = absl::InvalidArgumentError("this entry has no mask above it");
    } else if (catalog_.masks.back().entries.size() == kMostEntries) {
      status = absl::InvalidArgumentError(
          absl::StrCat("the mask has more than ", kMostEntries, " entries"));
    } else {
      status = ParseMaskEntry(line, catalog_.masks.back().entries.emplace_back());
    }
    in_faulty_mask_ |= !status.ok();
    return status;
  }

  void EndMask() {
    const bool faulty = std::exchange(in_faulty_mask_, false);
    if (!std::exchange(in_mask_, false) || faulty) return;
    Mask& mask = catalog_.masks.back();
    const auto& entries = mask.entries;
    if (!mask.default_name.empty()) {
      const auto named = std::ranges::find(entries, mask.default_name, &MaskEntry::name);
      if (named == entries.end()) {
        return Add(kError, mask.place, "the default ", Quoted(mask.default_name),
                   " is neither an entry's name nor a 0x number");
      }
      mask.default_value = named->value;
    }
    uint32_t bits = 0;
    for (const MaskEntry& entry : entries) bits |= entry.value;
    if (mask.type == Mask::Type::kMandatory && entries.size() != 1) {
      Add(kError, mask.place, "a mandatory mask has one entry, not ", entries.size());
    } else if (mask.type == Mask::Type::kExclusive &&
               std::ranges::count(entries, mask.default_value, &MaskEntry::value) == 0) {
      Add(kError, mask.place, "the default is none of the mask's entries");
    } else if (mask.type == Mask::Type::kBitmask && (mask.default_value & ~bits) != 0) {
      Add(kError, mask.place, "the default has bits that no entry has");
    }
  }

  Opener open_;
  Catalog catalog_;
  std::shared_ptr<CatalogFiles> files_ = std::make_shared<CatalogFiles>();
  std::vector<std::string_view> open_files_;
  absl::flat_hash_map<std::string_view, const Mask*> masks_by_name_;
  std::string_view good_masks_;  // Neighbours often name the same.
  size_t bytes_ = 0;
  size_t errors_ = 0;
  bool has_mask_file_ = true;
  bool in_mask_ = false;
  bool in_faulty_mask_ = false;
};

}  // namespace

absl::StatusOr<Catalog> LoadWithErrors(Opener open) { return Loader(open).Run(); }

absl::StatusOr<Catalog> LoadWithErrors(std::string_view folder,
                                       std::vector<std::string>* paths_read) {
  namespace fs = std::filesystem;
  while (folder.size() > 1 && folder.ends_with('/')) folder.remove_suffix(1);
  const auto open = [&](const std::string& path) {
    if (paths_read != nullptr) paths_read->push_back(path);
    return Input::Open(path);
  };
  return LoadWithErrors([&](std::string_view cpu, std::string_view file) -> absl::StatusOr<Input> {
    if (cpu.empty()) {
      absl::StatusOr<Input> input = open(absl::StrCat(folder, "/", file));
      if (input.ok() || file != kEvents || absl::IsResourceExhausted(input.status())) return input;
      return absl::InvalidArgumentError(absl::StrCat(
          input.status().message(), "; name one CPU's folder, such as events/ppc64/cell-be"));
    }
    std::error_code ignored;
    const fs::path included = fs::weakly_canonical(fs::path(folder) / "../.." / cpu, ignored);
    // One name for each file, so that a cycle is seen.
    const bool is_own = fs::equivalent(included, folder, ignored);
    return open(absl::StrCat(is_own ? folder : included.native(), "/", file));
  });
}

absl::Status FirstError(const Catalog& catalog) {
  const auto error = std::ranges::find(catalog.findings, kError, &Finding::severity);
  if (error == catalog.findings.end()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat(error->file, ":", error->line, ": ", error->message));
}

}  // namespace pmukit::cell::oprofile::internal
