#ifndef PMUKIT_AIE_RESULTS_HISTORY_H_
#define PMUKIT_AIE_RESULTS_HISTORY_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "pmukit/aie/metric.h"
#include "pmukit/aie/results/usage.h"

// What the page draws. Times are in ticks, and runs follow one another without a gap.
namespace pmukit::aie::results::internal {

// What a counter counted from one sample to the next.
struct Step {
  uint64_t start;
  uint64_t end;
  double cycles;
};

// One counter over time, in bounded memory. Each step is kept as it is until there are too many;
// then short neighbours merge, early and late alike, and keep their peak.
class Track {
 public:
  struct Piece {
    double share() const { return cycles / static_cast<double>(measured); }

    uint64_t start;
    uint64_t end;
    uint64_t measured;  // Of the ticks between them.
    double cycles;
    double peak;          // The highest share of any of its steps.
    uint64_t peak_start;  // Of the first step that has it.
    uint64_t peak_end;
  };

  // Steps must come in order, and not be empty.
  void Add(const Step& step);
  // Merges neighbours, so that the ticks up to `end` have at most twice `cells` pieces, and one.
  void Coarsen(uint64_t end, uint64_t cells);

  std::span<const Piece> pieces() const { return pieces_; }
  double peak() const { return pieces_.empty() ? 0 : highest().peak; }
  const Piece& highest() const;  // There must be a piece.
  uint64_t measured() const;

 private:
  // False if the two are too wide to merge.
  bool MergeInto(Piece& last, const Piece& piece) const;
  void Widen(uint64_t width);

  std::vector<Piece> pieces_;
  uint64_t width_ = 0;  // Neighbours merge if they fit into so many ticks.
};

class History {
 public:
  // The channels that are added up.
  using Side = std::pair<Module, Direction>;
  static bool IsAddedUp(const Unit& unit) { return unit.is_channel && unit.module < Module::kCore; }

  // A sum needs this channel too, even if it is never added.
  void Expect(const Unit& unit);
  // Takes all steps of one counter in the present run.
  void Add(const Unit& unit, Signal signal, std::span<const Step> steps);
  void EndRun(uint64_t length);

  const std::map<Unit, std::map<Signal, Track>>& tracks() const { return tracks_; }
  // The sum of a side's running cycles, for the times when all its channels were measured. Null if
  // there are none.
  const Track* SumOf(Side side) const;
  // The channels of each side, measured or not.
  const std::map<Side, std::set<Unit>>& channels() const { return channels_; }
  // Where each run ends, and the next starts.
  const std::vector<uint64_t>& run_ends() const { return run_ends_; }
  uint64_t ticks() const { return run_ends_.empty() ? 0 : run_ends_.back(); }

  struct Moment {
    size_t run;      // From 1.
    uint64_t ticks;  // From its first sample.
  };
  Moment MomentAt(uint64_t time) const;

 private:
  // Channels that were sampled at the same moments, added up.
  struct Bundle {
    int channels;
    std::vector<Step> steps;
  };

  void AddSum(Side side, std::span<const Bundle> bundles);

  std::map<Unit, std::map<Signal, Track>> tracks_;
  std::map<Side, std::set<Unit>> channels_;
  std::map<Side, std::vector<Bundle>> bundles_;  // Of the present run.
  std::map<Side, std::pair<int, Track>> sums_;   // With the number of channels in the sum.
  std::vector<uint64_t> run_ends_;
};

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_HISTORY_H_
