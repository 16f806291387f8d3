#include "pmukit/common/document/axes.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "absl/strings/str_format.h"

namespace pmukit::internal {
namespace {

// Each is a thousand times the one before.
constexpr std::string_view kMultiples[] = {"", "k", "M", "G", "T"};
constexpr std::string_view kTimeUnits[] = {" \u00b5s", " ms", " s"};

// It cuts `span` into at most six parts.
double StepOf(double span) {
  const double power = std::pow(10, std::floor(std::log10(span / 6)));
  for (const double factor : {1, 2, 5}) {
    if (span / (factor * power) <= 6) return factor * power;
  }
  return 10 * power;
}

int DecimalsOf(double step) {
  return std::max(0, static_cast<int>(std::ceil(-std::log10(step) - 1e-9)));
}

// Labels take the largest of `scales` in which the step is whole, and never an exponent.
Axis AxisOf(double end, double step, std::span<const std::string_view> scales,
            std::string_view unit) {
  double shown_step = step;
  for (; shown_step >= 1000 && scales.size() > 1; shown_step /= 1000) scales = scales.subspan(1);
  const int decimals = DecimalsOf(shown_step);
  Axis axis = {end, {{0, "0"}}};
  for (int i = 1; i * step <= end * (1 + 1e-9); ++i) {
    axis.ticks.push_back({i * step / end, absl::StrFormat("%.*f%s%s", decimals, i * shown_step,
                                                          scales.front(), unit)});
  }
  return axis;
}

}  // namespace

Axis ValueAxis(double highest, std::string_view unit, double least_step) {
  const double span = highest > 0 ? highest : 1;
  const double step = std::max(least_step, StepOf(span));
  return AxisOf(step * std::ceil(span / step), step, kMultiples, unit);
}

Axis TimeAxis(double microseconds) {
  return AxisOf(microseconds, StepOf(microseconds), kTimeUnits, "");
}

std::vector<Tick> TicksBetween(double first, double last, std::string_view unit) {
  const double step = StepOf(last - first);
  std::vector<Tick> ticks;
  for (double i = std::ceil((first / step) - 1e-9); i * step <= last + (step * 1e-9); ++i) {
    ticks.push_back({((i * step) - first) / (last - first),
                     absl::StrFormat("%.*f%s", DecimalsOf(step), (i * step) + 0.0, unit)});
  }
  return ticks;
}

}  // namespace pmukit::internal
