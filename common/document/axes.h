#ifndef PMUKIT_COMMON_DOCUMENT_AXES_H_
#define PMUKIT_COMMON_DOCUMENT_AXES_H_

#include <string>
#include <string_view>
#include <vector>

// The axes of charts.
namespace pmukit::internal {

struct Tick {
  double share;  // Of the axis, from 0 to 1.
  std::string label;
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

// The round numbers from `first` to `last`, which must be larger. `unit` follows each.
std::vector<Tick> TicksBetween(double first, double last, std::string_view unit);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_AXES_H_
