#ifndef PMUKIT_IBS_ANALYSIS_SELECTION_H_
#define PMUKIT_IBS_ANALYSIS_SELECTION_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs {

// Which samples count. Whatever is left empty takes all; a sample that lacks a field fails its
// test.
struct Filter {
  using Range = std::pair<uint64_t, uint64_t>;  // Both ends are included.

  std::vector<Range> pids = {};
  std::vector<Range> cpus = {};
  std::vector<Range> times = {};  // In nanoseconds.
  std::function<bool(std::string_view name)> symbol = {};
  std::function<bool(std::string_view name)> event = {};
};

// What the analysis and the exports share.
struct Selection {
  Filter filter = {};
  SymbolSource* symbols =
      nullptr;      // It must outlive the work. Without one, code is named by binary and offset.
  size_t jobs = 1;  // Threads. Results do not depend on it.
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANALYSIS_SELECTION_H_
