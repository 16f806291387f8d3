#include "pmukit/aie/settings.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/runtime_config.h"
#include "pmukit/aie/selection.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/ini.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie {
namespace {

using internal::SelectionParts;
using pmukit::internal::IniValue;
using pmukit::internal::Quoted;

constexpr std::string_view kInterfaceKey = "tile_based_interface_tile_metrics";
constexpr std::string_view kRuntimeConfigKey = "profiling_runtime_config";
constexpr std::string_view kCoreKey = "tile_based_aie_metrics";
constexpr std::pair<std::string_view, Module> kProfileKeys[] = {
    {kInterfaceKey, Module::kInterface},
    {"tile_based_memory_tile_metrics", Module::kMemoryTile},
    {kCoreKey, Module::kCore},
    {"tile_based_aie_memory_metrics", Module::kMemory},
};
constexpr std::string_view kKeysWithoutEffect[] = {"interval_us", "config_one_partition",
                                                   "configure_aie_hardware"};

bool IsNearly(std::string_view key, std::string_view known) {
  constexpr size_t kMostEdits = 3;
  return key.size() <= known.size() + kMostEdits &&
         pmukit::internal::EditDistance(key, known) <= kMostEdits;
}

bool HasOneChannel(const Selection& selection) {
  return !selection.metrics.empty() &&
         std::ranges::all_of(selection.metrics, [&](const Metric& metric) {
           return IsOfChannel(metric.signal) && metric.channel == selection.metrics.front().channel;
         });
}

class SettingsReader {
 public:
  SettingsReader(const pmukit::internal::TextFile& file, pmukit::internal::IniValues values,
                 const Array& array)
      : file_(file), values_(std::move(values)), array_(array) {}

  absl::StatusOr<Settings> Read() {
    PMUKIT_RETURN_IF_ERROR(CheckSections());
    PMUKIT_RETURN_IF_ERROR(ReadDtrace());
    PMUKIT_RETURN_IF_ERROR(ReadProfile());
    if (!settings_.selections.empty()) return std::move(settings_);
    return absl::InvalidArgumentError(
        file_.name() +
        ": asks for nothing to be counted; under [Debug], set aie_dtrace = true, or aie_profile = "
        "true with some tile_based metrics");
  }

 private:
  // An empty value counts as none.
  std::optional<IniValue> Take(std::string_view section, std::string_view key) {
    auto entry = values_.extract({std::string(section), std::string(key)});
    return entry && !entry.mapped().text.empty() ? std::optional(entry.mapped()) : std::nullopt;
  }

  auto SectionOf(std::string_view section) const {
    return std::ranges::subrange(values_.lower_bound({std::string(section), ""}),
                                 values_.lower_bound({std::string(section) + '\0', ""}));
  }

  // A plugin whose switch is missing is on if it has settings.
  absl::StatusOr<bool> IsOn(std::string_view plugin, std::optional<size_t> settings_line = {}) {
    const auto section = SectionOf(absl::StrCat(plugin, "_settings"));
    if (!section.empty()) settings_line = section.begin()->second.line;
    const std::optional<IniValue> value = Take("debug", plugin);
    bool on = settings_line.has_value();
    if (value && !absl::SimpleAtob(value->text, &on)) {
      return file_.Error(value->line,
                         absl::StrCat(plugin, " must be true or false, not ", Quoted(value->text)));
    }
    if (on && !value) {
      Warn(*settings_line,
           absl::StrCat("XRT ignores this setting unless [Debug] has ", plugin, " = true"));
    }
    return on;
  }

  // Under a misspelt section, a set would silently give way to the default.
  absl::Status CheckSections() const {
    constexpr std::string_view kSections[] = {"aie_dtrace_settings", "aie_profile_settings",
                                              "aie_trace_settings"};
    for (const auto& [name, value] : values_) {
      const auto& [section, key] = name;
      std::string remedy;
      if (IsNearly(key, kRuntimeConfigKey) && (key != kRuntimeConfigKey || section != "debug")) {
        remedy = absl::StrCat("it reads ", kRuntimeConfigKey, " under [Debug]");
      } else if (key.starts_with("tile_based_") && std::ranges::count(kSections, section) == 0) {
        remedy = "it belongs under [AIE_dtrace_settings] or [AIE_profile_settings]";
      } else {
        continue;
      }
      return file_.Error(value.line, absl::StrCat("XRT ignores ", Quoted(key), " in the section ",
                                                  Quoted(section), "; ", remedy));
    }
    return absl::OkStatus();
  }

  absl::Status ReadDtrace() {
    constexpr std::string_view kSection = "aie_dtrace_settings";
    const IniValue json = Take("debug", kRuntimeConfigKey).value_or(IniValue{"{}", 1});
    const absl::StatusOr<internal::RuntimeConfig> config = internal::ParseRuntimeConfig(json.text);
    if (!config.ok()) return file_.Error(json.line, config.status().message());
    const bool has_sets = !config->interface_tile.empty() || !config->aie_tile.empty();
    PMUKIT_ASSIGN_OR_RETURN(const bool on,
                            IsOn("aie_dtrace", has_sets ? std::optional(json.line) : std::nullopt));
    if (!on) return absl::OkStatus();

    IniValue interface =
        Take(kSection, kInterfaceKey).value_or(IniValue{"all:peak_read_bandwidth", 1});
    IniValue core = Take(kSection, kCoreKey).value_or(IniValue{"off", 1});
    if (!config->interface_tile.empty()) interface = {config->interface_tile, json.line};
    if (!config->aie_tile.empty()) core = {config->aie_tile, json.line};
    PMUKIT_RETURN_IF_ERROR(AddEntries(interface, Module::kInterface));
    PMUKIT_RETURN_IF_ERROR(AddEntries(core, Module::kCore));
    return CheckOtherKeys(kSection);
  }

  absl::Status ReadProfile() {
    constexpr std::string_view kSection = "aie_profile_settings";
    PMUKIT_ASSIGN_OR_RETURN(const bool on, IsOn("aie_profile"));
    if (!on) return absl::OkStatus();
    for (const auto& [key, module] : kProfileKeys) {
      const std::optional<IniValue> value = Take(kSection, key);
      PMUKIT_RETURN_IF_ERROR(value ? AddEntries(*value, module) : absl::OkStatus());
    }
    return CheckOtherKeys(kSection);
  }

  absl::Status CheckOtherKeys(std::string_view section) {
    for (const auto& [name, value] : SectionOf(section)) {
      const std::string& key = name.second;
      if (key.starts_with("graph_based_") || key == "tile_based_microcontroller_metrics") {
        return file_.Error(
            value.line,
            Quoted(key) + " cannot be planned; use the tile_based keys of the array's modules");
      }
      if (std::ranges::count(kKeysWithoutEffect, key) == 0) {
        Warn(value.line, Quoted(key) + " is not known, and is ignored");
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddEntries(const IniValue& value, Module module) {
    const absl::Status status = AddEntries(value.text, value.line, module);
    return status.ok() ? status : file_.Error(value.line, status.message());
  }

  // The first "all" sets every tile. Ranges override it, and single tiles override those.
  absl::Status AddEntries(std::string_view text, size_t line, Module module) {
    constexpr size_t kMostEntries = 4096;
    std::multimap<SelectionParts::Reach, Selection> entries;
    for (const std::string_view entry : absl::StrSplit(text, ';', absl::SkipWhitespace())) {
      PMUKIT_ASSIGN_OR_RETURN(const SelectionParts parts, internal::SplitSelection(entry));
      PMUKIT_ASSIGN_OR_RETURN(Selection selection, SelectionOf(parts, module));
      if (parts.channels.size() > 1 && HasOneChannel(selection)) {
        Warn(line, Quoted(entry) + " has two channels, but only the first is planned");
      }
      if (parts.reach == SelectionParts::Reach::kAll && entries.contains(parts.reach)) continue;
      if (entries.size() == kMostEntries) {
        return absl::InvalidArgumentError(absl::StrCat("more than ", kMostEntries, " entries"));
      }
      entries.emplace(parts.reach, std::move(selection));
    }
    std::map<Tile, const Selection*> by_tile;
    for (const auto& [reach, selection] : entries) {
      if (by_tile.empty() && selection.metrics.empty()) continue;
      PMUKIT_ASSIGN_OR_RETURN(const std::vector<Tile> tiles,
                              TilesOf(array_, module, selection.tiles));
      for (const Tile tile : tiles) by_tile[tile] = &selection;
    }
    const int first_row = module >= Module::kCore ? array_.first_core_row
                                                  : static_cast<int>(module == Module::kMemoryTile);
    for (const auto& [tile, selection] : by_tile) {
      const Tile place = {tile.column, tile.row - first_row};
      if (!selection->metrics.empty()) {
        settings_.selections.push_back({selection->metrics, {place, place}});
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Selection> SelectionOf(const SelectionParts& parts, Module module) const {
    Selection selection = {{}, parts.tiles};
    if (absl::EqualsIgnoreCase(parts.what, "off")) return selection;
    PMUKIT_ASSIGN_OR_RETURN(const MetricSet* const set, FindMetricSet(parts.what, module));
    // XRT ignores a channel where the set has no choice of one, and the tiles of a one-tile set.
    const bool has_channel = !parts.channels.empty() && absl::StrContains(set->metrics, '#');
    PMUKIT_ASSIGN_OR_RETURN(
        selection.metrics,
        MetricsOf(*set, array_.device,
                  has_channel ? std::optional(parts.channels.front()) : std::nullopt));
    if (set->on_one_tile) selection.tiles = {{0, 0}, {0, 0}};
    // Refused here, while the line is known.
    TilePlan plan;
    const Tile any = {0, static_cast<int>(module != Module::kInterface)};
    if (const auto refusal = plan.Make(array_.device, any, selection.metrics)) {
      return ToStatus(*refusal, array_.device);
    }
    return selection;
  }

  void Warn(size_t line, std::string_view cause) {
    settings_.warnings.push_back(file_.Message(line, cause));
  }

  const pmukit::internal::TextFile& file_;
  pmukit::internal::IniValues values_;
  const Array& array_;
  Settings settings_;
};

}  // namespace

absl::StatusOr<Settings> ReadXrtIni(Input input, const Array& array) {
  PMUKIT_ASSIGN_OR_RETURN(const auto file,
                          pmukit::internal::TextFile::From(std::move(input), 1 << 20));
  PMUKIT_ASSIGN_OR_RETURN(pmukit::internal::IniValues values, ParseIni(file));
  PMUKIT_RETURN_IF_ERROR(TilesOf(array, Module::kInterface, {}).status());
  return SettingsReader(file, std::move(values), array).Read();
}

}  // namespace pmukit::aie
