#ifndef PMUKIT_COMMON_DOCUMENT_CHART_H_
#define PMUKIT_COMMON_DOCUMENT_CHART_H_

#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/common/document/axes.h"

// The data of charts, which only a page shows.
namespace pmukit::internal {

// In the order of common/web/page.css. The last is for what was not measured.
enum class Colour : uint8_t {
  kBlue,
  kOrange,
  kGreen,
  kRed,
  kPurple,
  kOlive,
  kTeal,
  kGrey,
  kBrown,
  kLime,
  kHatched,
};

// Boxes and lines between axes. Places are shares of the axes, from 0 at the bottom left to 1.
struct Plot {
  // Where the data is drawn, in a picture of `whole_width`. The labels lie outside it.
  struct Frame {
    double left;
    double top;
    double width;
    double height;
    double whole_width;
  };

  struct Box {
    double left;
    double right;
    double bottom = 0;
    double top = 1;
    Colour colour;
    double opacity = 1;
    std::string tip = {};    // It shows under the pointer.
    std::string label = {};  // It stands at the right.
  };

  struct Step {
    double start;
    double end;
    double mean;
    double peak;     // If a line's peaks are not its means, they are a thin line.
    bool is_joined;  // To the step before it.
  };

  struct Line {
    std::string name;
    Colour colour;
    bool is_filled;
    std::vector<Step> steps = {};
  };

  struct Key {
    Colour colour;
    std::string meaning;
  };

  std::string title;
  // A figure shows its title above it, and its keys below. Otherwise the keys come first.
  bool is_figure = true;
  std::string id = {};
  Frame frame;
  bool has_grid = true;  // At the left ticks. Without one, they name rows of boxes.
  std::vector<Tick> left_ticks = {};
  std::vector<Tick> right_ticks = {};
  std::vector<Tick> bottom_ticks = {};
  std::vector<Box> boxes = {};
  std::vector<Line> lines = {};
  std::vector<double> dividers = {};  // Dashed, upright lines, from left to right.
  std::vector<Key> keys = {};
};

// A grey and a blue bar under each label. Their lengths are from 0 to 1.
struct BarPairs {
  struct Pair {
    std::string label;
    double grey;
    double blue;
  };

  std::string title;
  std::vector<Pair> pairs = {};
};

// Rows of one length, each cut into labelled spans, such as the cache lines of a struct.
struct Strips {
  struct Span {
    double left;  // Both are shares of the row.
    double right;
    Colour colour;
    double strength = 1;  // Of its colour.
    std::string label = {};
    std::string tip = {};
    std::string link = {};  // The id that it leads to.
  };

  struct Row {
    std::string label = {};
    std::vector<Span> spans = {};
    std::string note = {};  // It stands under the spans.
  };

  std::string title;  // It may be empty.
  std::vector<Row> rows = {};
  std::vector<Plot::Key> keys = {};
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_CHART_H_
