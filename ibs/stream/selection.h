#ifndef PMUKIT_IBS_STREAM_SELECTION_H_
#define PMUKIT_IBS_STREAM_SELECTION_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "pmukit/ibs/profile/views.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs {

// Which samples count. Whatever is left empty takes all; a sample that lacks a field fails its
// test. The functions are called from one thread at a time.
struct Filter {
  using Range = std::pair<uint64_t, uint64_t>;  // Both ends are included.

  std::vector<Range> pids = {};
  std::vector<Range> cpus = {};
  std::vector<Range> times = {};  // In nanoseconds.
  // A function passes if any of its names does. They come without a version such as @GLIBC_2.34.
  std::function<bool(std::string_view name)> symbol = {};
  std::function<bool(std::string_view name)> event = {};

  // From the first sample of each capture, which needs ReaderOptions::sort_samples.
  std::vector<Range> times_from_start = {};
  std::function<bool(std::string_view path)> binary = {};
  std::function<bool(std::string_view name)> command = {};   // The thread's name, or its process's.
  std::function<bool(std::string_view name)> on_stack = {};  // As `symbol`, but for any frame.
  std::optional<bool> in_kernel = {};
  // That of the data that a sample accessed. It needs OpenFileSymbols.
  std::function<bool(std::string_view name)> type = {};
  // The "FILE:LINE" that allocated that data. It also needs the heap log beside the capture.
  std::function<bool(std::string_view line)> allocation = {};
  std::vector<Range> tids = {};
  std::vector<Level> levels = {};  // What served the access. A clock's samples have none.
};

// What the analysis and the exports share.
struct Selection {
  Filter filter = {};
  // It must outlive the work, and any report of it. Without one, code is named by binary and
  // offset.
  SymbolSource* symbols = nullptr;
  size_t jobs = 1;  // Threads. Results do not depend on it.
  // Whether inlined functions are functions, and frames, of their own. It needs OpenFileSymbols.
  bool inlined = false;
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_STREAM_SELECTION_H_
