#ifndef PMUKIT_AIE_RESULTS_PROFILE_FILE_H_
#define PMUKIT_AIE_RESULTS_PROFILE_FILE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/common/io/text_file.h"

// The CSV that AMD's aie_profile plugin writes, as numbers that are not yet given a meaning.
namespace pmukit::aie::results::internal {

struct PolledCounter {
  Tile tile;  // As the file has it.
  uint64_t start = 0;
  uint64_t end = 0;
  uint64_t reset = 0;
  std::optional<uint64_t> payload = {};
  size_t line = 0;  // Of its first row.

  // One for each poll.
  std::vector<double> milliseconds = {};
  std::vector<uint64_t> timers = {};  // 0 where the tile's timer was not read.
  std::vector<uint32_t> values = {};
};

struct ProfileFile {
  std::optional<double> version;
  std::optional<double> generation;
  std::optional<double> clock_mhz;
  // The tiles whose set watches a trace port, with their rows counted from the first of their kind.
  std::set<Tile> traced_cores;
  std::set<Tile> traced_memory_tiles;
  std::vector<PolledCounter> counters;  // In the order of their first rows.
};

bool IsProfileFile(std::string_view text);

absl::StatusOr<ProfileFile> ReadProfileFile(const pmukit::internal::TextFile& file,
                                            std::vector<std::string>& warnings);

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_PROFILE_FILE_H_
