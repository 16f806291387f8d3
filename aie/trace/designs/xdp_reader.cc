#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/events.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/aie/trace/designs/module_writer.h"
#include "pmukit/aie/trace/designs/readers.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/json_walk.h"
#include "pmukit/common/text/spaces.h"

namespace pmukit::aie::trace::internal {
namespace {

using pmukit::internal::TextFile;
using Number = std::optional<uint64_t>;

constexpr size_t kMostEntries = 2048;
constexpr size_t kLongestKey = 40;
constexpr size_t kLongestName = 80;

// XDP writes an empty value as nothing at all, which no JSON reader takes. This puts a null there,
// and a number for each boolean, since the walker passes those over.
std::string Mended(std::string_view text, size_t start) {
  std::string json(text.substr(0, start));
  char last = 0;  // Outside strings, and no space.
  bool in_string = false;
  for (size_t at = start; at < text.size(); ++at) {
    const char c = text[at];
    if (in_string) {
      if (c == '\\' && at + 1 < text.size()) json += text[at++];
      in_string = c != '"';
    } else if (text.substr(at).starts_with("true") || text.substr(at).starts_with("false")) {
      json += last = c == 't' ? '1' : '0';
      at += c == 't' ? 3 : 4;
      continue;
    } else if (!pmukit::internal::IsSpace(c)) {
      const bool lacks_value = (c == ',' && (last == ':' || last == ',' || last == '[')) ||
                               (c == '}' && last == ':') || (c == ']' && last == ',');
      if (lacks_value) json += "null";
      in_string = c == '"';
      last = c;
    }
    json += text[at];
  }
  return json;
}

// One tile's settings, by their paths, such as "core_trace_config.traced_events".
struct Entry {
  Number At(const std::string& path, size_t index = 0) const {
    const auto found = values.find(absl::AsciiStrToLower(path));
    return found != values.end() && index < found->second.size() ? found->second[index] : Number();
  }

  // Of the port in a slot. Only builds for Vitis write them.
  std::optional<std::string_view> PortNameAt(size_t slot) const {
    if (port_names.empty()) return std::nullopt;
    return slot < port_names.size() ? std::string_view(port_names[slot]) : "";
  }

  Module module;
  size_t line;
  std::map<std::string, std::vector<Number>> values = {};
  std::vector<std::string> port_names = {};
};

class EntryCollector final : public pmukit::internal::JsonVisitor {
 public:
  bool Open(int depth, std::string_view key) override {
    if (entry_depth_) {
      path_sizes_.push_back(path_.size());
      path_ = PathOf(key);
    } else if (list_ && depth == list_depth_ + 1) {
      if (entries.size() == kMostEntries) return Stop("more than the limit of 2048 tiles");
      entry_depth_ = depth;
      entries.push_back({*list_, line()});
    } else if ((list_ = ModuleOfList(key))) {
      list_depth_ = depth;
      has_lists = true;
    }
    return true;
  }

  bool Close(int depth) override {
    if (entry_depth_ == depth) {
      entry_depth_.reset();
    } else if (entry_depth_) {
      path_.resize(path_sizes_.back());
      path_sizes_.pop_back();
    } else {
      list_.reset();
    }
    return true;
  }

  bool Value(int /*depth*/, std::string_view key, const Scalar& value) override {
    if (!entry_depth_) return true;
    Number number = value.count;
    bool flag = false;
    if (uint64_t parsed = 0; value.text && absl::SimpleAtoi(*value.text, &parsed)) {
      number = parsed;
    } else if (value.text && absl::SimpleAtob(*value.text, &flag)) {
      number = flag ? 1 : 0;
    }
    entries.back().values[PathOf(key)].push_back(number);
    if (PathOf(key) == "porttraceconfig.names") {
      entries.back().port_names.emplace_back(value.text.value_or("").substr(0, kLongestName));
    }
    return true;
  }

  std::vector<Entry> entries;
  bool has_lists = false;

 private:
  static std::optional<Module> ModuleOfList(std::string_view key) {
    if (absl::EqualsIgnoreCase(key, "TileTraceConfig")) return Module::kCore;
    if (absl::EqualsIgnoreCase(key, "MemTileTraceConfig")) return Module::kMemoryTile;
    if (absl::EqualsIgnoreCase(key, "InterfaceTileTraceConfig")) return Module::kInterface;
    return std::nullopt;
  }

  std::string PathOf(std::string_view key) const {
    return absl::StrCat(path_, path_.empty() || key.empty() ? "" : ".",
                        absl::AsciiStrToLower(key.substr(0, kLongestKey)));
  }

  std::optional<Module> list_;
  int list_depth_ = 0;
  std::optional<int> entry_depth_;
  std::string path_;
  std::vector<size_t> path_sizes_;
};

// Cores lie above memory tiles, and only AIE1 has none of those. Only AIE2PS has events of 8 bits
// at the interface.
Array GuessArray(const std::vector<Entry>& entries, std::optional<Device> device) {
  uint64_t lowest_core = UINT8_MAX;
  uint64_t highest_memory_tile = 0;
  bool has_wide_events = false;
  for (const Entry& entry : entries) {
    const uint64_t row = std::min<uint64_t>(*entry.At("row"), UINT8_MAX);
    if (entry.module == Module::kCore) lowest_core = std::min(lowest_core, row);
    if (entry.module == Module::kMemoryTile)
      highest_memory_tile = std::max(highest_memory_tile, row);
    for (int position = 0; entry.module == Module::kInterface && position < kPositions;
         ++position) {
      has_wide_events |=
          entry.At("traced_events", position) > INT8_MAX || entry.At("start_event") > INT8_MAX;
    }
  }
  const Device guess = has_wide_events    ? Device::kAie2ps
                       : lowest_core == 1 ? Device::kAie1
                                          : Device::kAie2;
  Array array = aie::internal::RowOf(device.value_or(guess)).array();
  if (array.device != Device::kAie1) {
    array.first_core_row =
        std::max<int>(highest_memory_tile + 1,
                      lowest_core > 2 && lowest_core != UINT8_MAX ? array.first_core_row : 2);
  }
  return array;
}

// The settings of one module, whose keys begin with `prefix`.
class ModuleReader {
 public:
  ModuleReader(const Entry& entry, std::string_view prefix, Device device, Site site)
      : entry_(entry),
        prefix_(prefix),
        device_(device),
        module_(site.module),
        writer_(device, site) {
    writer_.SetLine(entry.line);
  }

  const ModuleWriter& Read() {
    ReadUnit();
    ReadPorts();
    for (int line = 0; line < kBroadcastLines; ++line) {
      if (const Number event = At("BroadcastTraceConfig.internal_events_broadcast", line);
          event > 0) {
        writer_.SetBroadcast(line, *event);
      }
    }
    for (int i = 0; i < 4; ++i) {
      if (const Number event = At("combo_event_config.combo_input", i))
        writer_.SetComboInput(i, *event);
      if (const Number logic = At("combo_event_config.combo_control", i); logic && i < 3)
        writer_.SetComboLogic(i, *logic);
    }
    return writer_;
  }

  // For a stream to the programmable logic (PLIO), the file gives the slot in place of a DMA
  // channel. Where a number may be either, it is called a stream, which is true of both.
  std::map<int, std::string> StreamNames() const {
    if (module_ != Module::kInterface) return {};
    std::map<int, std::string> names;
    bool may_be_plio = false;
    for (int slot = 0; slot < aie::internal::kSlotCount; ++slot) {
      const Number id = At("PortTraceConfig.traced_port_ids", slot);
      if (!id || id > INT8_MAX) continue;
      const std::optional<std::string_view> name = entry_.PortNameAt(slot);
      const bool is_beyond_dma =
          std::cmp_greater_equal(*id, aie::internal::FactsOf(device_, module_).channels);
      if (!is_beyond_dma &&
          (std::cmp_not_equal(*id, slot) || absl::StrContainsIgnoreCase(name.value_or(""), "gmio")))
        return {};
      may_be_plio |= is_beyond_dma || name;
      const std::string_view direction =
          At("PortTraceConfig.master_str", slot) > 0 ? "output" : "input";
      // XDP makes up a name for a port that has none.
      const bool is_named =
          !name.value_or("").empty() && name != absl::StrCat(direction, "_port_", slot);
      names[slot] =
          absl::StrCat(direction, " stream ", *id, is_named ? absl::StrCat(" (", *name, ")") : "");
    }
    if (!may_be_plio) names.clear();
    return names;
  }

 private:
  Number At(std::string_view key, size_t index = 0) const {
    return entry_.At(absl::StrCat(prefix_, key), index);
  }

  // A module that traces nothing is listed too, for its broadcasts.
  void ReadUnit() {
    std::optional<Metric> dma;
    for (int position = 0; position < kPositions; ++position) {
      const Number event = At("traced_events", position);
      if (!(event > 0)) continue;
      writer_.SetEvent(position, *event);
      if (!dma && event <= UINT8_MAX) dma = aie::internal::DmaMetricOf(device_, module_, *event);
    }
    if (writer_.writes().empty()) return;
    if (module_ == Module::kCore)
      writer_.SetMode(At("trace_mode").value_or(static_cast<int>(Mode::kEventPc)));
    if (const Number event = At("start_event")) writer_.SetStart(*event);
    if (const Number event = At("stop_event")) writer_.SetStop(*event);
    if (const Number type = At("packet_type")) writer_.SetPacketType(*type);
    if (const Number id = At("packet_id")) writer_.SetPacketId(*id);
    if (!dma) return;
    // The file leaves out the edge detectors, which XDP gives to one stall of the traced channel.
    dma->signal = dma->direction == Direction::kS2mm ? Signal::kStreamStarvation : Signal::kLock;
    const int stall = aie::internal::DmaEvent(device_, *dma, dma->channel);
    writer_.SetEdge(0, stall, true, false);
    writer_.SetEdge(1, stall, false, true);
  }

  // A port is given as its DMA channel.
  void ReadPorts() {
    for (int slot = 0; slot < aie::internal::kSlotCount; ++slot) {
      const Number channel = At("PortTraceConfig.traced_port_ids", slot);
      const Number master = At("PortTraceConfig.master_str", slot);
      if (!channel || !master || channel > UINT8_MAX) continue;
      if (const auto port = FindPort(device_, module_, "DMA", *channel, master != 0))
        writer_.SetPort(slot, *port);
    }
    for (int selector = 0; module_ == Module::kMemoryTile && selector < 2; ++selector) {
      if (const Number channel = At("SelTraceConfig.s2mm_channels", selector)) {
        writer_.SetChannel(Direction::kS2mm, selector, *channel);
      }
      if (const Number channel = At("SelTraceConfig.mm2s_channels", selector)) {
        writer_.SetChannel(Direction::kMm2s, selector, *channel);
      }
    }
  }

  const Entry& entry_;
  std::string_view prefix_;
  Device device_;
  Module module_;
  ModuleWriter writer_;
};

absl::Status Apply(const TextFile& file, const Entry& entry, Configuration& configuration) {
  const Array& array = configuration.array();
  const Tile tile = {static_cast<int>(std::min<uint64_t>(*entry.At("column"), INT16_MAX)),
                     static_cast<int>(std::min<uint64_t>(*entry.At("row"), INT16_MAX))};
  if (!AddressOf(array.device, {tile, 0}) || MainModuleOf(array, tile.row) != entry.module) {
    return file.Error(entry.line, absl::StrCat(NameOf(array.device), " has no module at ",
                                               UnitName(tile, entry.module)));
  }
  const auto apply = [&](std::string_view prefix, Module module) {
    ModuleReader reader(entry, prefix, array.device, {tile, module});
    const ModuleWriter& writer = reader.Read();
    writer.ApplyTo(configuration);
    for (const auto& [slot, name] : reader.StreamNames())
      configuration.slot_names[{tile, slot}] = name;
    return writer.all_fit()
               ? absl::OkStatus()
               : file.Error(entry.line, "a number of this tile does not fit its register");
  };
  if (entry.module != Module::kCore) return apply("", entry.module);
  PMUKIT_RETURN_IF_ERROR(apply("core_trace_config.", Module::kCore));
  return apply("memory_trace_config.", Module::kMemory);
}

}  // namespace

absl::StatusOr<Configuration> ReadXdpConfig(const TextFile& file, size_t start,
                                            const GivenDevice& given) {
  const std::string json = Mended(file.text(), start);
  EntryCollector collector;
  if (const std::optional<std::string> cause = collector.Walk(json, start))
    return file.Error(collector.line(), *cause);
  if (!collector.has_lists) {
    return file.Error(
        1, "this JSON has no TileTraceConfig, so it is not XDP's aie_event_runtime_config.json");
  }
  std::erase_if(collector.entries, [](const Entry& entry) { return entry.values.empty(); });
  for (const Entry& entry : collector.entries) {
    if (!entry.At("column") || !entry.At("row"))
      return file.Error(entry.line, "this tile lacks its column or its row");
  }
  Configuration configuration(given.array ? *given.array
                                          : GuessArray(collector.entries, given.generation));
  for (const Entry& entry : collector.entries)
    PMUKIT_RETURN_IF_ERROR(Apply(file, entry, configuration));
  configuration.shows_triggers = false;
  configuration.has_physical_columns = true;
  configuration.checks_packet_ids = false;
  configuration.findings.push_back(
      {Finding::Severity::kNote, 1,
       "XDP raises start and stop events itself, so those were not checked"});
  if (!given.InPlaceOf({})) {
    configuration.findings.push_back(
        {Finding::Severity::kWarning, 1,
         absl::StrCat("the file names no device, so it is taken to be ",
                      NameOf(configuration.array().device), "; --device gives another")});
  }
  return configuration;
}

}  // namespace pmukit::aie::trace::internal
