#ifndef PMUKIT_AIE_TRACE_DESIGNS_CONFIGURATION_H_
#define PMUKIT_AIE_TRACE_DESIGNS_CONFIGURATION_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/registers.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/common/text/finding.h"

// Every form of design is read as register writes, so that one piece of code says what they mean.
namespace pmukit::aie::trace::internal {

inline constexpr int kBroadcastLines = 16;

// One module of one tile.
struct Site {
  Tile tile;
  Module module = Module::kCore;

  friend constexpr auto operator<=>(const Site&, const Site&) = default;
};

// The module of a tile that has its stream switch: any but a memory module.
Module MainModuleOf(const Array& array, int row);

struct RegisterWrite {
  Location place;
  std::optional<uint32_t> value;  // Empty if only a run shows it.
  uint32_t mask = UINT32_MAX;
  size_t line = 0;
};

// A slice of the buffer, with the names of the configuration that writes it.
struct SliceOwner {
  std::string device_name;
  std::string sequence_name;
  uint64_t start = 0;
  uint64_t end = 0;
  bool may_double = false;  // Its size is that of one channel, and the compiler may use two.

  friend bool operator==(const SliceOwner&, const SliceOwner&) = default;
};

// The registers of tracing after one runtime sequence. Writes to others are dropped.
class Configuration {
 public:
  struct Word {
    uint32_t value = 0;
    uint32_t written = 0;  // Its bits that were.
    bool unknown = false;
    size_t line = 0;   // Of the last write.
    size_t order = 0;  // Of the first, among all writes, from 1.
  };

  explicit Configuration(const Array& array) : array_(array) {}
  const Array& array() const { return array_; }

  // The module, if the register matters to tracing.
  static std::optional<Module> OwnerOf(const Array& array, Location place);

  void Write(const RegisterWrite& write);
  void WriteBlock(Location first, std::span<const uint32_t> values, size_t line);

  Word Read(Tile tile, uint32_t offset) const;
  // The event that drives a broadcast line there, or 0.
  int BroadcastAt(Site site, int line) const;
  // The order of the last write that raised the event, or 0.
  size_t GeneratedAt(Site site, int event) const;

  // The modules whose trace is set up, in the order of their first writes.
  const std::vector<Site>& units() const { return units_; }
  // Each module that drives a broadcast line, with that line.
  const std::set<std::pair<Site, int>>& broadcasters() const { return broadcasters_; }

  std::optional<UnplacedTile> UnplacedAt(Tile tile) const;
  std::string NameOf(Site site) const;

  // What else its reader knows.
  std::string device_name;
  std::string sequence_name;
  bool shows_triggers = true;  // Whatever raises the start and stop events is among the writes.
  std::set<Site> unrouted;     // The units without a route, if the file shows any flows.
  bool has_physical_columns = false;
  bool checks_packet_ids = true;  // Its reader has not, and its units should differ in them.
  std::map<Tile, UnplacedTile> unplaced;                   // By the tile that stands in for each.
  std::map<std::pair<Tile, int>, std::string> slot_names;  // For ports that have no known number.
  std::vector<SliceOwner> slices;                          // If it dispatches other sequences.
  bool is_called = false;                                  // Another dispatches it.
  // What was noticed in reading, and makes names uncertain unless it is a note.
  std::vector<Finding> findings;

 private:
  Array array_;
  std::map<std::pair<Tile, uint32_t>, Word> words_;
  std::map<std::pair<Site, int>, size_t> generated_;
  std::set<std::pair<Site, int>> broadcasters_;
  std::vector<Site> units_;
  std::set<Site> known_units_;
  size_t write_count_ = 0;
};

// What would make its trace empty or misleading, with the findings of its reader. They name no
// file.
std::vector<Finding> Check(const Configuration& configuration);

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_CONFIGURATION_H_
