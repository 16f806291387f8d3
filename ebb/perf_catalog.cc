#include "pmukit/ebb/perf_catalog.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <system_error>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/json_walk.h"
#include "pmukit/common/text/numbers.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/common/text/spaces.h"
#include "pmukit/ebb/family.h"

namespace pmukit::ebb {
namespace {

namespace fs = std::filesystem;
using absl::EqualsIgnoreCase;
using pmukit::internal::Quoted;
using pmukit::internal::TextFile;
using pmukit::internal::Trim;

class EventReader final : public pmukit::internal::JsonVisitor {
 public:
  bool Open(int depth, std::string_view key) override {
    if (depth == 1) entry_ = {};
    return (depth != 1 || key.empty()) || Stop("expected a list of events");
  }

  bool Value(int depth, std::string_view key, const Scalar& value) override {
    if (depth < 2) return Stop("expected a list of events");
    if (depth > 2) return true;
    const std::string_view text = Trim(value.text.value_or(""));
    if (EqualsIgnoreCase(key, "EventName")) entry_.name = text;
    if (EqualsIgnoreCase(key, "BriefDescription")) entry_.description = text;
    if (EqualsIgnoreCase(key, "MetricExpr") || EqualsIgnoreCase(key, "Unit")) entry_.foreign = true;
    if (!EqualsIgnoreCase(key, "EventCode")) return true;
    const absl::StatusOr<uint64_t> code =
        value.count ? *value.count : pmukit::internal::ParseNumber(text);
    if (!code.ok()) return Stop(absl::StrCat("EventCode: ", code.status().message()));
    entry_.code = *code;
    return true;
  }

  bool Close(int depth) override {
    if (depth != 1 || entry_.foreign) return true;
    if (entry_.name.empty()) return Stop("an event has no EventName");
    if (!entry_.code) return Stop(Quoted(entry_.name) + " has no EventCode");
    events.push_back({std::move(entry_.name), *entry_.code, std::move(entry_.description)});
    return true;
  }

  std::vector<NamedEvent> events;

 private:
  struct Entry {
    std::string name;
    std::optional<uint64_t> code;
    std::string description;
    bool foreign = false;  // A metric, or an event of a monitor outside the core.
  };

  Entry entry_;
};

}  // namespace

std::optional<Cpu> internal::CpuOfFolder(const std::string& folder) {
  std::error_code ignored;
  const absl::StatusOr<Cpu> cpu = ParseCpu(fs::canonical(folder, ignored).filename().string());
  return cpu.ok() ? std::optional(*cpu) : std::nullopt;
}

absl::StatusOr<std::vector<std::string>> internal::PerfCatalogFiles(Cpu cpu,
                                                                    const std::string& folder) {
  std::error_code error;
  const fs::path below = fs::path(folder) / NameOf(cpu);
  const fs::path own = fs::is_directory(below, error) ? below : fs::path(folder);
  std::vector<std::string> paths;
  for (fs::directory_iterator entry(own, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    // perf keeps descriptions of its metric groups in this one.
    if (name == "metricgroups.json") continue;
    if (absl::EndsWithIgnoreCase(name, ".json") && name[0] != '.') paths.push_back(entry->path());
  }
  if (error) return absl::NotFoundError(absl::StrCat(own.string(), ": ", error.message()));
  std::ranges::sort(paths);
  return paths;
}

absl::StatusOr<std::vector<NamedEvent>> internal::ReadPerfEvents(Input input) {
  PMUKIT_ASSIGN_OR_RETURN(const TextFile file, TextFile::From(std::move(input), 16 << 20));
  EventReader reader;
  const size_t start = pmukit::internal::StartOfJson(file.text()).value_or(0);
  if (const std::optional<std::string> cause = reader.Walk(file.text(), start)) {
    return file.Error(reader.line(), *cause);
  }
  return std::move(reader.events);
}

absl::StatusOr<Catalog> LoadPerfCatalog(Cpu cpu, const std::string& folder) {
  if (const Cpu named = internal::CpuOfFolder(folder).value_or(cpu); named != cpu) {
    return absl::InvalidArgumentError(
        absl::StrCat(folder, " has the events of ", NameOf(named), ", not of ", NameOf(cpu)));
  }
  PMUKIT_ASSIGN_OR_RETURN(const std::vector<std::string> paths,
                          internal::PerfCatalogFiles(cpu, folder));
  std::vector<NamedEvent> all;
  std::map<std::string, uint64_t> codes;
  for (const std::string& path : paths) {
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
    PMUKIT_ASSIGN_OR_RETURN(std::vector<NamedEvent> events,
                            internal::ReadPerfEvents(std::move(input)));
    for (NamedEvent& event : events) {
      const auto [known, is_new] = codes.try_emplace(event.name, event.code);
      if (known->second != event.code) {
        return absl::InvalidArgumentError(absl::StrCat(path, ": ", Quoted(event.name),
                                                       " already has the code ",
                                                       pmukit::internal::Hex(known->second)));
      }
      if (is_new) all.push_back(std::move(event));
    }
  }
  if (all.empty()) {
    return absl::NotFoundError(
        absl::StrCat(folder, " has no .json lists of events for ", NameOf(cpu)));
  }
  return Catalog(cpu, std::move(all));
}

}  // namespace pmukit::ebb
