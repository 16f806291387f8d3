#ifndef PMUKIT_IBS_ANNOTATE_ANNOTATE_H_
#define PMUKIT_IBS_ANNOTATE_ANNOTATE_H_

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/ibs/annotate/function_samples.h"
#include "pmukit/ibs/annotate/source_files.h"
#include "pmukit/ibs/tally/analysis.h"

// A function's instructions and source lines, with what was sampled at each.
namespace pmukit::ibs {

struct AnnotatedInstruction {
  uint64_t address = 0;   // As the linker gave it, and objdump shows it.
  std::string text = {};  // It is empty if the code could not be read.
  std::string line = {};  // "FILE:LINE". This and the other texts are empty if they are not known.
  std::string source = {};  // What that line says.
  uint64_t samples = 0;
  double period = 0;        // The sum of its samples' periods.
  double miss_latency = 0;  // Weighted by period.
  uint64_t load_misses = 0;
  std::optional<double> mean_latency = {};  // Of those.
  // The one with most of its miss latency, or else with most of its accesses.
  std::optional<Level> main_level = {};
  std::optional<uint64_t> mispredicted = {};  // Only of a sampled branch.
  // What it touched most often.
  std::string type = {};
  std::string member = {};
  uint64_t type_fingerprint = 0;  // As in TypeLayout.
  std::string array = {};
  double waiting = 0;  // Without IBS: the part of `period` in which it waited for memory.
  std::string_view why_no_type = {};  // Such as "no debug information".
};

struct AnnotatedFunction {
  std::string name;
  std::string binary;
  uint64_t samples = 0;  // These three are the sums of its instructions'.
  double period = 0;
  double miss_latency = 0;
  std::vector<AnnotatedInstruction> instructions = {};  // By address.
};

// What an Analysis must be asked. It also needs OpenFileSymbols, whose result must still live.
inline constexpr std::span<const Query> kAnnotationQueries = internal::kListingQueries;

// Up to `most` of the sampled functions, those with the most miss latency or waiting first, and
// then by their periods. Overloads have one name, and so are one function. `sources` may be null.
absl::StatusOr<std::vector<AnnotatedFunction>> Annotate(const Analysis& analysis,
                                                        SourceFiles* sources,
                                                        size_t most = SIZE_MAX, size_t jobs = 1);

namespace internal {

// Joins a function's samples with its code. `sources` may be null. Threads that share them must
// share a `turn` too.
AnnotatedFunction ListingOf(const Analysis& analysis, const FunctionSamples& samples,
                            SourceFiles* sources, std::mutex* turn = nullptr);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_ANNOTATE_ANNOTATE_H_
