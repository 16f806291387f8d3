#ifndef PMUKIT_COMMON_TABLE_AXES_H_
#define PMUKIT_COMMON_TABLE_AXES_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

// The axes of the pages' SVG charts.
namespace pmukit::internal {

struct Tick {
  double share;       // Of the axis, from 0 to 1.
  std::string label;  // HTML.
};

// From 0 to `end`, with ticks at a step of 1, 2 or 5 times a power of ten.
struct Axis {
  double end;
  std::vector<Tick> ticks;
};

// It ends at the first tick that is not below `highest`. `unit` follows each number.
Axis ValueAxis(double highest, std::string_view unit, double least_step = 0);

// It ends at `microseconds`, which must be positive.
Axis TimeAxis(double microseconds);

// Where a chart's data is drawn. Its labels lie outside.
struct Plot {
  double X(double share) const { return left + (width * share); }
  double Y(double share) const { return top + (height * (1 - share)); }

  // These give SVG.
  std::string GridLines(std::span<const Tick> ticks) const;  // With labels on the left.
  std::string LeftLabel(const Tick& tick) const;
  std::string BottomTicks(std::span<const Tick> ticks) const;

  double left;
  double top;
  double width;
  double height;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_AXES_H_
