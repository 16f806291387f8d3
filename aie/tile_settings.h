#ifndef PMUKIT_AIE_TILE_SETTINGS_H_
#define PMUKIT_AIE_TILE_SETTINGS_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/plan.h"
#include "pmukit/aie/selection.h"

// The entries of xrt.ini's keys, and which of them each tile ends up with.
namespace pmukit::aie::internal {

struct SettingEntry {
  // A later kind overrides an earlier one.
  enum class Rank : uint8_t { kGraph, kAll, kRange, kOne };

  std::string text;
  size_t line = 0;
  Rank rank = Rank::kAll;
  const MetricSet* set = nullptr;  // Null for "off".
  std::optional<int> channel = {};
  Selection selection = {};
};

using EntriesByTile = std::map<Tile, SettingEntry>;

// Collects the entries for one module of one plugin. Its errors are only the cause.
class ModuleSettings {
 public:
  using Warn = absl::FunctionRef<void(size_t line, std::string_view cause)>;

  // `warn` must outlive this.
  ModuleSettings(const Array& array, Module module, bool last_all_wins, Warn warn)
      : array_(array), module_(module), last_all_wins_(last_all_wins), warn_(warn) {}

  // These take a key's value. An entry that cannot be planned is left out, with a warning.
  absl::Status AddTileBased(std::string_view value, size_t line);
  absl::Status AddGraphBased(std::string_view value, size_t line);

  // Tiles that are off are left out.
  EntriesByTile Resolve();
  bool reaches_all_columns() const;

 private:
  absl::Status Add(std::string_view text, std::string_view selection, size_t line, bool of_graph);
  absl::Status ChooseMetrics(const SelectionParts& parts, SettingEntry& entry) const;
  void LeaveOut(std::string_view text, size_t line, std::string_view cause) const;

  const Array& array_;
  const Module module_;
  const bool last_all_wins_;
  Warn warn_;
  std::vector<SettingEntry> entries_;
  size_t entries_in_key_ = 0;
};

}  // namespace pmukit::aie::internal

#endif  // PMUKIT_AIE_TILE_SETTINGS_H_
