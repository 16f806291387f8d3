#include "pmukit/aie/settings.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/runtime_config.h"
#include "pmukit/aie/tile_settings.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/io/ini.h"
#include "pmukit/common/io/text_file.h"
#include "pmukit/common/text/names.h"
#include "pmukit/common/text/quote.h"
#include "re2/re2.h"

namespace pmukit::aie {
namespace {

using internal::EntriesByTile;
using internal::SettingEntry;
using pmukit::internal::IniValue;
using pmukit::internal::Quoted;

constexpr std::string_view kDtrace = "aie_dtrace_settings";
constexpr std::string_view kProfile = "aie_profile_settings";
constexpr std::string_view kRuntimeConfigKey = "profiling_runtime_config";
constexpr std::string_view kKeysWithoutEffect[] = {"interval_us", "config_one_partition",
                                                   "configure_aie_hardware"};
constexpr std::pair<std::string_view, std::string_view> kKeysLeftOut[] = {
    {"tile_based_microcontroller_metrics", "it counts in the debug module, which the host reads"},
    {"interface_tile_latency", "its ports come from the design's metadata"},
    {"memory_tile_input_ports", "it counts slots whose ports the design selects"},
    {"start_type", "a script counts from its own start"},
    {"start_iteration", "a script counts from its own start"},
};

// `kind` is "tile" or "graph".
std::string KeyOf(std::string_view kind, Module module) {
  constexpr std::string_view kNames[] = {"interface_tile", "memory_tile", "aie", "aie_memory"};
  return absl::StrCat(kind, "_based_", kNames[static_cast<size_t>(module)], "_metrics");
}

bool IsNearly(std::string_view key, std::string_view known) {
  constexpr size_t kMostEdits = 3;
  return key.size() <= known.size() + kMostEdits &&
         pmukit::internal::EditDistance(key, known) <= kMostEdits;
}

class SettingsReader {
 public:
  SettingsReader(const pmukit::internal::TextFile& file, pmukit::internal::IniValues values,
                 const Array& array)
      : file_(file), values_(std::move(values)), array_(array) {}

  absl::StatusOr<Settings> Read(std::optional<size_t> run) {
    PMUKIT_RETURN_IF_ERROR(CheckSections());
    PMUKIT_RETURN_IF_ERROR(ReadDtrace(run));
    PMUKIT_RETURN_IF_ERROR(ReadProfile());
    if (!settings_.selections.empty()) return std::move(settings_);
    if (!settings_.warnings.empty()) {
      return absl::InvalidArgumentError(absl::StrCat(file_.name(),
                                                     ": asks for nothing that can be counted\n",
                                                     absl::StrJoin(settings_.warnings, "\n")));
    }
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
      } else if ((key.starts_with("tile_based_") || key.starts_with("graph_based_")) &&
                 std::ranges::count(kSections, section) == 0) {
        remedy = "it belongs under [AIE_dtrace_settings] or [AIE_profile_settings]";
      } else {
        continue;
      }
      return file_.Error(value.line, absl::StrCat("XRT ignores ", Quoted(key), " in the section ",
                                                  Quoted(section), "; ", remedy));
    }
    return absl::OkStatus();
  }

  absl::Status ReadDtrace(std::optional<size_t> run) {
    const IniValue json = Take("debug", kRuntimeConfigKey).value_or(IniValue{"{}", 1});
    const absl::StatusOr<internal::RuntimeConfig> config = internal::ParseRuntimeConfig(json.text);
    if (!config.ok()) return file_.Error(json.line, config.status().message());
    const size_t runs = std::max<size_t>(config->runs.size(), 1);
    if (run && (*run < 1 || *run > runs)) {
      return absl::InvalidArgumentError(absl::StrCat(file_.name(), ": has no run ", *run,
                                                     " among its ", runs, " of profile_runs"));
    }
    const bool has_sets = config->sets != internal::RuntimeSets() || !config->runs.empty();
    PMUKIT_ASSIGN_OR_RETURN(const bool on,
                            IsOn("aie_dtrace", has_sets ? std::optional(json.line) : std::nullopt));
    if (!on) return absl::OkStatus();
    if (runs > 1 && !run) {
      Warn(json.line,
           absl::StrCat("profile_runs has ", runs,
                        " runs, and this is the first; give --run for each of the others"));
    }

    using Sets = internal::RuntimeSets;
    const Sets of_run = config->runs.empty() ? Sets() : config->runs[run.value_or(1) - 1];
    const auto set_of = [&](std::string Sets::* key) -> const std::string& {
      return (of_run.*key).empty() ? config->sets.*key : of_run.*key;
    };
    for (const auto& [module, key] : {std::pair(Module::kInterface, &Sets::interface_tile),
                                      std::pair(Module::kMemoryTile, &Sets::mem_tile),
                                      std::pair(Module::kCore, &Sets::aie_tile)}) {
      std::optional<IniValue> value = Take(kDtrace, KeyOf("tile", module));
      if (const std::string& set = set_of(key); !set.empty()) {
        if (value) {
          Warn(json.line, absl::StrCat(Quoted(set), " overrides ", Quoted(value->text), " of line ",
                                       value->line));
        }
        value = {set, json.line};
      }
      if (!value && module == Module::kInterface) value = {"all:peak_read_bandwidth", 1};
      PMUKIT_ASSIGN_OR_RETURN(const EntriesByTile entries, Resolve(module, {}, value, false));
      Commit(entries);
    }
    if (const auto points = Take(kDtrace, "memory_tile_conflict_points")) {
      PMUKIT_RETURN_IF_ERROR(AddConflictPoints(*points));
    }
    CheckOtherKeys(kDtrace);
    return absl::OkStatus();
  }

  // Reads "{COLUMN,ROW:BANK},..." or "{all:BANK}". Rows count from the interface's.
  absl::Status AddConflictPoints(const IniValue& value) {
    static constexpr LazyRE2 kPoint = {
        R"((?i)[\s,;]*(\{\s*(?:all|(\d{1,6})\s*,\s*(\d{1,6}))\s*:\s*(?:all|(\d{1,6}))?\s*\})[\s,;]*)"};
    for (std::string_view rest = value.text; !rest.empty();) {
      SettingEntry entry = {.text = "", .line = value.line};
      std::optional<int> column;
      std::optional<int> row;
      std::string bank;
      if (!RE2::Consume(&rest, *kPoint, &entry.text, &column, &row, &bank)) {
        return file_.Error(value.line,
                           Quoted(rest) + " is not of the form {COLUMN,ROW:BANK} or {all:BANK}");
      }
      TileRange range;
      if (column && row) range = {{*column, *row - 1}, {*column, *row - 1}};
      const absl::StatusOr<std::vector<Tile>> tiles = TilesOf(array_, Module::kMemoryTile, range);
      const absl::StatusOr<Metric> metric = ParseMetric(
          bank.empty() ? "memory_tile.conflict_group" : absl::StrCat("bank", bank, "_conflict"));
      if (!tiles.ok() || !metric.ok()) {
        Warn(value.line,
             Quoted(entry.text) + " is left out: the array has no such memory tile or bank");
        continue;
      }
      entry.selection.metrics = {*metric};
      EntriesByTile entries;
      for (const Tile tile : *tiles) entries[tile] = entry;
      Commit(entries);
      if (column) continue;
      settings_.reaches_all_columns = true;
      if (!rest.empty()) Warn(value.line, Quoted(entry.text) + " overrides " + Quoted(rest));
      break;
    }
    return absl::OkStatus();
  }

  absl::Status ReadProfile() {
    PMUKIT_ASSIGN_OR_RETURN(const bool on, IsOn("aie_profile"));
    if (!on) return absl::OkStatus();
    std::map<Module, EntriesByTile> modules;
    for (const Module module :
         {Module::kInterface, Module::kMemoryTile, Module::kCore, Module::kMemory}) {
      PMUKIT_ASSIGN_OR_RETURN(
          modules[module],
          Resolve(module, Take(kProfile, KeyOf("graph", module)),
                  Take(kProfile, KeyOf("tile", module)), module != Module::kInterface));
    }
    AddPairs(modules[Module::kCore], Module::kMemory, modules[Module::kMemory]);
    AddPairs(modules[Module::kMemory], Module::kCore, modules[Module::kCore]);
    for (const auto& [module, entries] : modules) Commit(entries);
    CheckOtherKeys(kProfile);
    return absl::OkStatus();
  }

  // A set that both modules of a core tile have is counted in both.
  void AddPairs(const EntriesByTile& entries, Module other, EntriesByTile& others) {
    for (const auto& [tile, entry] : entries) {
      const auto twin =
          std::ranges::find_if(AllMetricSets(), [&, &entry = entry](const MetricSet& set) {
            return set.module == other && set.name == entry.set->name && !set.recipe.is_namesake &&
                   !entry.set->recipe.is_namesake;
          });
      if (twin == AllMetricSets().end()) continue;
      SettingEntry& pair = others[tile];
      if (pair.set == &*twin) continue;
      if (pair.set != nullptr) {
        Warn(entry.line,
             absl::StrCat(Quoted(entry.text), " takes both modules of a tile, and so overrides ",
                          Quoted(pair.text), " of line ", pair.line));
      }
      pair = entry;
      pair.set = &*twin;
      // On AIE1 the memory module's set has no choice of a channel.
      const std::optional<int> channel =
          array_.device == Device::kAie1 && other == Module::kMemory ? std::nullopt : entry.channel;
      pair.selection.metrics =
          MetricsOf(*twin, array_.device, channel).value_or(std::vector<Metric>());
    }
  }

  absl::StatusOr<EntriesByTile> Resolve(Module module, const std::optional<IniValue>& of_graphs,
                                        const std::optional<IniValue>& of_tiles,
                                        bool last_all_wins) {
    const auto warn = [this](size_t line, std::string_view cause) { Warn(line, cause); };
    internal::ModuleSettings settings(array_, module, last_all_wins, warn);
    if (of_graphs) {
      const absl::Status status = settings.AddGraphBased(of_graphs->text, of_graphs->line);
      if (!status.ok()) return file_.Error(of_graphs->line, status.message());
    }
    if (of_tiles) {
      const absl::Status status = settings.AddTileBased(of_tiles->text, of_tiles->line);
      if (!status.ok()) return file_.Error(of_tiles->line, status.message());
    }
    settings_.reaches_all_columns |= settings.reaches_all_columns();
    return settings.Resolve();
  }

  // Adds to what each tile counts already, where that fits.
  void Commit(const EntriesByTile& entries) {
    for (const auto& [tile, entry] : entries) {
      std::vector<Metric> all = planned_[tile];
      for (const Metric& metric : entry.selection.metrics) {
        if (std::ranges::count(all, metric) == 0) all.push_back(metric);
      }
      if (all.size() == planned_[tile].size()) continue;
      TilePlan plan;
      if (const auto refusal = plan.Make(array_.device, tile, all)) {
        Warn(entry.line, absl::StrCat(Quoted(entry.text), " is left out where it does not fit: ",
                                      ToStatus(*refusal, array_.device).message()));
        continue;
      }
      planned_[tile] = std::move(all);
      const int first_row =
          tile.row >= array_.first_core_row ? array_.first_core_row : std::min(tile.row, 1);
      const Tile place = {tile.column, tile.row - first_row};
      settings_.selections.push_back({entry.selection.metrics, {place, place}});
    }
  }

  void CheckOtherKeys(std::string_view section) {
    for (const auto& [name, value] : SectionOf(section)) {
      const std::string& key = name.second;
      const auto* const known = std::ranges::find(
          kKeysLeftOut, key, &std::pair<std::string_view, std::string_view>::first);
      if (known != std::end(kKeysLeftOut)) {
        Warn(value.line, absl::StrCat(Quoted(key), " is left out: ", known->second));
      } else if (std::ranges::count(kKeysWithoutEffect, key) == 0) {
        Warn(value.line, Quoted(key) + " is not known, and is ignored");
      }
    }
  }

  void Warn(size_t line, std::string_view cause) {
    const auto [message, is_new] = warned_.insert(file_.Message(line, cause));
    if (is_new) settings_.warnings.push_back(*message);
  }

  const pmukit::internal::TextFile& file_;
  pmukit::internal::IniValues values_;
  const Array& array_;
  std::map<Tile, std::vector<Metric>> planned_;
  std::set<std::string> warned_;
  Settings settings_;
};

}  // namespace

absl::StatusOr<Settings> ReadXrtIni(Input input, const Array& array, std::optional<size_t> run) {
  PMUKIT_ASSIGN_OR_RETURN(const auto file,
                          pmukit::internal::TextFile::From(std::move(input), 1 << 20));
  PMUKIT_ASSIGN_OR_RETURN(pmukit::internal::IniValues values, ParseIni(file));
  PMUKIT_RETURN_IF_ERROR(TilesOf(array, Module::kInterface, {}).status());
  return SettingsReader(file, std::move(values), array).Read(run);
}

}  // namespace pmukit::aie
