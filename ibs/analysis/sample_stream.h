#ifndef PMUKIT_IBS_ANALYSIS_SAMPLE_STREAM_H_
#define PMUKIT_IBS_ANALYSIS_SAMPLE_STREAM_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "pmukit/ibs/analysis/selection.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/symbols/locator.h"

namespace pmukit::ibs::internal {

// A sample that passed the filter, with its place in the program.
struct Located {
  const RawSample* raw;
  const Thread* thread;
  const Site* site;
  uint64_t period;
  // In LocatedBatch::more_sites: its callers from the innermost, or its branch's target.
  uint32_t first_more;
  uint32_t more_count;
};

struct LocatedBatch {
  std::span<const Site* const> MoreOf(const Located& sample) const {
    return std::span(more_sites).subspan(sample.first_more, sample.more_count);
  }

  SampleBatch raw;
  std::vector<Located> samples;
  std::vector<const Site*> more_sites;
};

// Reads captures, one after another, and hands out their samples. Sites and threads live as long as
// it does.
class SampleStream {
 public:
  enum class More : uint8_t { kNothing, kCallers, kTargets };

  SampleStream(Selection selection, bool with_lines, More more);

  size_t workers() const { return workers_; }

  // `work` runs on many threads at once; `emit` on one at a time, in order. Before them, `prepare`
  // may look at the capture. Each gets a number below workers().
  absl::Status Read(
      Capture& capture, absl::FunctionRef<void(size_t worker, const LocatedBatch&)> work,
      absl::FunctionRef<absl::Status(size_t worker, const LocatedBatch&)> emit,
      absl::FunctionRef<void(size_t worker)> prepare = [](size_t) {});

 private:
  void Locate(const perfdata::Header& header, LocatedBatch& batch);
  bool PassesFields(const perfdata::Sample& sample);
  bool PassesSymbol(const Function* function);
  void AddCallers(const perfdata::Sample& sample, Locator::Context context, const Site* site,
                  std::vector<const Site*>& sites);

  const Filter filter_;
  const bool filters_fields_;
  const size_t workers_;
  const More more_;
  Locator locator_;
  absl::flat_hash_map<const Function*, bool> symbol_verdicts_;
  absl::flat_hash_map<const perfdata::Event*, bool> event_verdicts_;
};

// The event's name, or its number if the capture has none.
std::string NameOf(const perfdata::Event& event);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_SAMPLE_STREAM_H_
