#include "pmukit/ibs/perfdata/release_order.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

namespace pmukit::ibs::perfdata::internal {
namespace {

constexpr size_t kFewestForRadixSort = 64;
constexpr int kMostDigitBits = 9;
constexpr size_t kFewestRecordsPerPiece = 8;

// A stable sort by bits [low, low + width) of the keys. The CPUs' times interleave at random, so
// a comparison sort would mispredict half its branches.
void RadixSort(std::vector<uint64_t>& keys, std::vector<uint64_t>& scratch, int low, int width) {
  const int passes = (width + kMostDigitBits - 1) / kMostDigitBits;
  scratch.resize(keys.size());
  for (int pass = 0; pass < passes; ++pass) {
    const int shift = low + (pass * kMostDigitBits);
    const auto digit = [shift](uint64_t key) { return key >> shift & ((1 << kMostDigitBits) - 1); };
    std::array<uint32_t, 1 << kMostDigitBits> starts = {};
    for (const uint64_t key : keys) ++starts[digit(key)];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), uint32_t{0});
    for (const uint64_t key : keys) scratch[starts[digit(key)]++] = key;
    keys.swap(scratch);
  }
}

// The end of the records from `begin` on whose times lie in [low, high].
size_t EndOfPiece(std::span<const Record> records, size_t begin, uint64_t low, uint64_t high) {
  const auto is_inside = [=](const Record& record) { return record.time - low <= high - low; };
  const std::span<const Record> rest = records.subspan(begin);
  return begin + (std::find_if_not(rest.begin(), rest.end(), is_inside) - rest.begin());
}

}  // namespace

void SortedOrder::Make(std::span<const Record> records, uint64_t limit) {
  keys_.resize(records.size());
  size_t count = 0;
  uint64_t earliest = UINT64_MAX;
  uint64_t latest = 0;
  for (size_t i = 0; i < records.size(); ++i) {
    const uint64_t time = records[i].time;
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
    keys_[count] = i;
    count += time <= limit ? 1 : 0;
  }
  keys_.resize(count);
  const int index_bits = static_cast<int>(std::bit_width(records.size()));
  const int time_bits = static_cast<int>(std::bit_width(std::min(latest, limit) - earliest));
  index_mask_ = (uint64_t{1} << index_bits) - 1;
  if (count < kFewestForRadixSort || index_bits + time_bits > 64) {
    std::ranges::sort(keys_, {}, [&](uint64_t i) { return std::pair(records[i].time, i); });
    return;
  }
  for (uint64_t& key : keys_) key |= (records[key].time - earliest) << index_bits;
  RadixSort(keys_, scratch_, index_bits, time_bits);
}

bool SplitAt(std::span<const uint64_t> cuts, std::span<const Record> records, uint64_t limit,
             std::vector<Piece>& released, std::vector<Piece>& kept) {
  released.clear();
  kept.clear();
  const size_t most_pieces = 64 + (records.size() / kFewestRecordsPerPiece);
  for (uint32_t begin = 0, end = 0; begin < records.size(); begin = end) {
    if (released.size() + kept.size() == most_pieces) return false;
    const uint64_t time = records[begin].time;
    if (time > limit) {
      end = EndOfPiece(records, begin, limit + 1, UINT64_MAX);
      kept.push_back({0, begin, end});
      continue;
    }
    const uint32_t next = std::ranges::lower_bound(cuts, time) - cuts.begin();
    const bool at_cut = next < cuts.size() && cuts[next] == time;
    const uint64_t low = next == 0 ? 0 : cuts[next - 1] + 1;
    const uint64_t high = next == cuts.size() ? limit : std::min(limit, cuts[next] - 1);
    end = EndOfPiece(records, begin, at_cut ? time : low, at_cut ? time : high);
    released.push_back({(2 * next) + (at_cut ? 1 : 0), begin, end});
  }
  std::ranges::sort(released, {},
                    [](const Piece& piece) { return uint64_t{piece.rank} << 32 | piece.begin; });
  return true;
}

}  // namespace pmukit::ibs::perfdata::internal
