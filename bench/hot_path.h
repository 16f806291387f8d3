#ifndef PMUKIT_BENCH_HOT_PATH_H_
#define PMUKIT_BENCH_HOT_PATH_H_

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Each hot path is declared once, for the benchmarks and for the gate. All samples are synthetic
// and seeded.
namespace pmukit::bench {

struct Work {
  std::function<void()> run;  // On one thread.
  size_t items;               // That one run handles.
  std::string_view input;     // It lives as long as `run`. Reading it is the path's floor.
};

struct HotPath {
  std::string name;
  std::string item;
  std::function<Work()> prepare;
};

// Work on `input`, a string or a vector, which it keeps.
template <typename Container>
Work WorkOn(Container input, size_t items, const auto& run) {
  const auto kept = std::make_shared<const Container>(std::move(input));
  const std::span<const std::byte> bytes = std::as_bytes(std::span(*kept));
  return {[kept, run] { run(*kept); },
          items,
          {reinterpret_cast<const char*>(bytes.data()), bytes.size()}};
}

std::vector<HotPath> CorePaths();
std::vector<HotPath> IbsPaths();
std::vector<HotPath> IbsAnswerPaths();
std::vector<HotPath> AiePaths();
std::vector<HotPath> CellPaths();
std::vector<HotPath> EbbPaths();

inline std::vector<HotPath> AllHotPaths() {
  std::vector<HotPath> all;
  for (const auto& some :
       {CorePaths(), IbsPaths(), IbsAnswerPaths(), AiePaths(), CellPaths(), EbbPaths()}) {
    all.insert(all.end(), some.begin(), some.end());
  }
  return all;
}

}  // namespace pmukit::bench

#endif  // PMUKIT_BENCH_HOT_PATH_H_
