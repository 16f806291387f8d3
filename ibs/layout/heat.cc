#include "pmukit/ibs/layout/heat.h"

#include <algorithm>
#include <functional>
#include <span>
#include <utility>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

// Little waits for a store, and a constructor makes many.
constexpr double kWorthOfStore = 0.25;
// A function counts by its miss latency for this much, and for the rest by how often it runs.
constexpr double kWorthOfLatency = 0.75;
// These are shares of what the foremost field has.
constexpr double kLeastHot = 0.1;
constexpr double kLeastWarm = 0.02;

double Fraction(double part, double whole) { return whole > 0 ? part / whole : 0; }

double WordsOf(const Touch& touch) {
  const uint64_t bytes = touch.is_indexed ? touch.end_byte - touch.first_byte : 0;
  return std::max(1.0, static_cast<double>(bytes) / 8);
}

double AccessesOf(const Touch& touch) { return touch.loads + (kWorthOfStore * touch.stores); }

// A loop may go over all of an array in one visit, or a visit may pick one element. So this is the
// fewest visits that explain the accesses,
double FewestVisits(const Touch& touch) { return AccessesOf(touch) / WordsOf(touch); }
// and this the most, if a visit reads a whole cache line.
double MostVisits(const Touch& touch) {
  return AccessesOf(touch) / std::min(WordsOf(touch), static_cast<double>(kLineBytes) / 8);
}

bool Scatters(const Touch& touch) {
  return touch.is_indexed && touch.end_byte - touch.first_byte > kLineBytes;
}

struct FunctionUse {
  double visits = 0;  // Of its busiest field.
  double latency = 0;
};

std::vector<FunctionUse> FunctionUses(std::span<const Touch> touches) {
  std::vector<FunctionUse> functions(touches.empty() ? 0 : touches.back().function + 1);
  for (const Touch& touch : touches) {
    FunctionUse& function = functions[touch.function];
    function.visits = std::max(function.visits, FewestVisits(touch));
    function.latency += touch.latency;
  }
  return functions;
}

// That a visit makes this touch. A long array cannot hide behind its neighbours' misses, so one
// that has none belongs to another loop of the function, such as one that sets the objects up.
double ChanceOf(const Touch& touch, const FunctionUse& function) {
  if (Scatters(touch) && touch.latency < kLeastWarm * function.latency) return 0;
  return std::min(1.0, Fraction(MostVisits(touch), function.visits));
}

std::vector<double> SharesOf(std::span<const FunctionUse> functions) {
  FunctionUse all;
  for (const FunctionUse& one : functions) {
    all = {all.visits + one.visits, all.latency + one.latency};
  }
  const double by_latency = all.latency > 0 ? kWorthOfLatency : 0;
  std::vector<double> shares;
  for (const FunctionUse& one : functions) {
    shares.push_back((by_latency * Fraction(one.latency, all.latency)) +
                     ((1 - by_latency) * Fraction(one.visits, all.visits)));
  }
  return shares;
}

void ScaleToLargest(std::vector<double>& values) {
  const double largest = values.empty() ? 0 : std::ranges::max(values);
  for (double& value : values) value = Fraction(value, largest);
}

// Some touches' bytes, in one arrangement.
class Footprint {
 public:
  Footprint(std::span<const Touch> touches, const Arrangement& arrangement)
      : size_(arrangement.size) {
    std::vector<size_t> arrays;
    for (const Touch& touch : touches) {
      const uint64_t offset = arrangement.bit_offsets[touch.field] / 8;
      Scatters(touch) ? arrays.push_back(touch.field)
                      : spans_.push_back({offset + touch.first_byte, offset + touch.end_byte - 1});
    }
    std::ranges::sort(spans_);
    std::ranges::sort(arrays);
    scattered_ = std::unique(arrays.begin(), arrays.end()) - arrays.begin();
  }

  double MeanLines(uint64_t grain) const {
    uint64_t lines = 0;
    for (uint64_t start = 0; start < kLineBytes; start += grain) lines += Lines(start);
    return static_cast<double>(lines * grain) / kLineBytes;
  }

 private:
  // A scattered array counts as one line, wherever it lies.
  uint64_t Lines(uint64_t start) const {
    uint64_t lines = scattered_;
    uint64_t next_line = 0;
    for (const auto& [first, last] : spans_) {
      const uint64_t end_line = std::max(next_line, ((start + last) / kLineBytes) + 1);
      lines += end_line - std::max(next_line, (start + first) / kLineBytes);
      next_line = end_line;
    }
    return std::min(lines, std::max(next_line, RoundUp(start + size_, kLineBytes) / kLineBytes));
  }

  uint64_t size_;
  std::vector<std::pair<uint64_t, uint64_t>> spans_;  // Both ends are included.
  uint64_t scattered_;
};

}  // namespace

HeatMap::HeatMap(size_t fields, const StructUse& use) : fields_(fields) {
  const std::vector<FunctionUse> functions = FunctionUses(use.touches);
  for (const double share : SharesOf(functions)) visits_.push_back({share, {}});

  std::vector<double> visited(fields);
  std::vector<double> latencies(fields);
  std::vector<double> loads(fields);
  for (const Touch& touch : use.touches) {
    const FunctionUse& function = functions[touch.function];
    const double chance = ChanceOf(touch, function);
    visited[touch.field] += visits_[touch.function].share * chance;
    latencies[touch.field] += touch.latency;
    loads[touch.field] += touch.loads;
    if (std::max(chance, Fraction(touch.latency, function.latency)) >= kLeastHot) {
      visits_[touch.function].touches.push_back(touch);
    }
  }
  for (std::vector<double>* const values : {&visited, &latencies, &loads}) ScaleToLargest(*values);
  for (size_t i = 0; i < fields; ++i) {
    const double heat = std::max(visited[i], latencies[i]);
    fields_[i].heat = heat >= kLeastHot                                ? Heat::kHot
                      : std::max(loads[i], latencies[i]) >= kLeastWarm ? Heat::kWarm
                                                                       : Heat::kCold;
  }

  for (const size_t field : use.untyped)
    fields_[field].heat = std::max(fields_[field].heat, Heat::kWarm);

  std::ranges::stable_sort(visits_, std::greater(), &Visit::share);
  for (size_t i = 0; i < visits_.size(); ++i) {
    for (const Touch& touch : visits_[i].touches) {
      FieldHeat& field = fields_[touch.field];
      const bool is_main_use = field.cluster == SIZE_MAX;
      if (is_main_use) field = {field.heat, i, Scatters(touch)};
      // A constructor that clears a whole array does not make all of it hot.
      const bool counts = is_main_use || visits_[i].share >= kLeastHot * visits_.front().share;
      if (field.heat == Heat::kHot && counts) hot_touches_.push_back(touch);
    }
  }
}

double HeatMap::HotLines(const Arrangement& arrangement, uint64_t grain) const {
  return Footprint(hot_touches_, arrangement).MeanLines(grain);
}

double HeatMap::LinesPerVisit(const Arrangement& arrangement, uint64_t grain) const {
  double lines = 0;
  for (const Visit& visit : visits_) {
    lines += visit.share * Footprint(visit.touches, arrangement).MeanLines(grain);
  }
  return lines;
}

}  // namespace pmukit::ibs::internal
