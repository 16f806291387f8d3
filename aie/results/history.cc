#include "pmukit/aie/results/history.h"

#include <algorithm>

namespace pmukit::aie::results::internal {

void Track::Add(const Step& step) {
  constexpr size_t kMostPieces = 1024;
  if (pieces_.size() == kMostPieces) Coarsen(step.end, kMostPieces / 4);
  const uint64_t ticks = step.end - step.start;
  pieces_.push_back(
      {step.start, step.end, ticks, step.cycles, step.cycles / static_cast<double>(ticks)});
}

void Track::Coarsen(uint64_t end, uint64_t cells) {
  const uint64_t width = (end + cells - 1) / cells;
  size_t kept = 0;
  for (const Piece& piece : pieces_) {
    if (kept == 0 || piece.end - pieces_[kept - 1].start > width) {
      pieces_[kept++] = piece;
      continue;
    }
    Piece& last = pieces_[kept - 1];
    last = {last.start, piece.end, last.measured + piece.measured, last.cycles + piece.cycles,
            std::max(last.peak, piece.peak)};
  }
  pieces_.resize(kept);
}

double Track::peak() const {
  return pieces_.empty() ? 0 : std::ranges::max(pieces_, {}, &Piece::peak).peak;
}

void History::Add(const Unit& unit, Signal signal, std::span<const Step> steps) {
  if (steps.empty()) return;
  const auto [track, is_new] = tracks_[unit].try_emplace(signal);
  for (const Step& step : steps) track->second.Add(step);
  if (signal != Signal::kRunning || !IsAddedUp(unit)) return;

  const Side side = {unit.module, unit.direction};
  channels_[side] += is_new ? 1 : 0;
  std::vector<Bundle>& bundles = bundles_[side];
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
  if (std::exchange(channels, channels_[side]) != channels_[side]) sum = {};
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
  return sum == sums_.end() || sum->second.second.pieces().empty() ? nullptr : &sum->second.second;
}

}  // namespace pmukit::aie::results::internal
