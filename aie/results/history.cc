#include "pmukit/aie/results/history.h"

#include <algorithm>
#include <utility>

namespace pmukit::aie::results::internal {

void Track::Add(const Step& step) {
  constexpr size_t kMostPieces = 1024;
  if (pieces_.size() == kMostPieces) {
    const uint64_t first_width = ((step.end - pieces_.front().start) / (kMostPieces / 2)) + 1;
    while (pieces_.size() > kMostPieces * 3 / 4) Widen(std::max(2 * width_, first_width));
  }
  const uint64_t ticks = step.end - step.start;
  const Piece piece = {
      step.start, step.end, ticks, step.cycles, step.cycles / static_cast<double>(ticks),
      step.start, step.end};
  if (pieces_.empty() || !MergeInto(pieces_.back(), piece)) pieces_.push_back(piece);
}

inline bool Track::MergeInto(Piece& last, const Piece& piece) const {
  if (piece.end - last.start > width_) return false;
  const Piece& higher = piece.peak > last.peak ? piece : last;
  last = {last.start,
          piece.end,
          last.measured + piece.measured,
          last.cycles + piece.cycles,
          higher.peak,
          higher.peak_start,
          higher.peak_end};
  return true;
}

void Track::Widen(uint64_t width) {
  width_ = std::max(width_, width);
  size_t kept = 0;
  for (const Piece& piece : pieces_) {
    if (kept == 0 || !MergeInto(pieces_[kept - 1], piece)) pieces_[kept++] = piece;
  }
  pieces_.resize(kept);
}

void Track::Coarsen(uint64_t end, uint64_t cells) { Widen((end + cells - 1) / cells); }

const Track::Piece& Track::highest() const {
  return *std::ranges::max_element(pieces_, {}, &Piece::peak);
}

uint64_t Track::measured() const {
  uint64_t ticks = 0;
  for (const Piece& piece : pieces_) ticks += piece.measured;
  return ticks;
}

void History::Expect(const Unit& unit) {
  if (IsAddedUp(unit)) channels_[{unit.module, unit.direction}].insert(unit);
}

History::Moment History::MomentAt(uint64_t time) const {
  const size_t before = std::ranges::upper_bound(run_ends_, time) - run_ends_.begin();
  return {before + 1, time - (before == 0 ? 0 : run_ends_[before - 1])};
}

void History::Add(const Unit& unit, Signal signal, std::span<const Step> steps) {
  if (steps.empty()) return;
  Track& track = tracks_[unit][signal];
  for (const Step& step : steps) track.Add(step);
  if (signal != Signal::kRunning || !IsAddedUp(unit)) return;

  Expect(unit);
  std::vector<Bundle>& bundles = bundles_[{unit.module, unit.direction}];
  const auto same_time = [](const Step& a, const Step& b) {
    return a.start == b.start && a.end == b.end;
  };
  if (bundles.empty() || !std::ranges::equal(bundles.back().steps, steps, same_time)) {
    bundles.push_back({1, {steps.begin(), steps.end()}});
    return;
  }
  ++bundles.back().channels;
  for (size_t i = 0; i < steps.size(); ++i) bundles.back().steps[i].cycles += steps[i].cycles;
}

void History::EndRun(uint64_t length) {
  for (const auto& [side, bundles] : bundles_) AddSum(side, bundles);
  bundles_.clear();
  run_ends_.push_back(ticks() + length);
}

void History::AddSum(Side side, std::span<const Bundle> bundles) {
  auto& [channels, sum] = sums_[side];
  const auto count = static_cast<int>(channels_[side].size());
  if (std::exchange(channels, count) != count) sum = {};
  if (bundles.size() == 1) {
    if (bundles.front().channels != channels) return;
    for (const Step& step : bundles.front().steps) sum.Add(step);
    return;
  }

  struct Edge {
    uint64_t time;
    int channels;
    double share;
  };
  std::vector<Edge> edges;
  for (const Bundle& bundle : bundles) {
    for (const Step& step : bundle.steps) {
      const double share = step.cycles / static_cast<double>(step.end - step.start);
      edges.push_back({step.start, bundle.channels, share});
      edges.push_back({step.end, -bundle.channels, -share});
    }
  }
  std::ranges::stable_sort(edges, {}, &Edge::time);
  Edge now = {0, 0, 0};
  for (const Edge& edge : edges) {
    if (now.channels == channels && edge.time > now.time) {
      sum.Add({now.time, edge.time,
               std::max(now.share, 0.0) * static_cast<double>(edge.time - now.time)});
    }
    now = {edge.time, now.channels + edge.channels, now.share + edge.share};
  }
}

const Track* History::SumOf(Side side) const {
  const auto sum = sums_.find(side);
  if (sum == sums_.end()) return nullptr;
  const auto& [channels, track] = sum->second;
  return track.pieces().empty() || std::cmp_less(channels, channels_.at(side).size()) ? nullptr
                                                                                      : &track;
}

}  // namespace pmukit::aie::results::internal
