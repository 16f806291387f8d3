#ifndef PMUKIT_AIE_RESULTS_RUN_H_
#define PMUKIT_AIE_RESULTS_RUN_H_

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/aie/results/layout.h"

namespace pmukit::aie::results::internal {

struct Variable {
  std::string name;               // Such as "v", or "v[2]" in a list.
  std::optional<uint64_t> value;  // Empty if it is no whole number.
};

// The samples of one kind in one run.
struct Series {
  const std::vector<Slot>* slots;
  size_t first_slot = 0;                                 // The values of those before it were lost.
  std::vector<std::pair<int64_t, size_t>> samples = {};  // The time, and the start of its values.
  std::vector<uint32_t> values = {};
};

// Collects what the probes of one run wrote.
class Run {
 public:
  explicit Run(const Layout& layout) : layout_(layout) {}

  // Takes the variables of one probe. The error is only the cause.
  absl::Status AddProbe(std::span<const Variable> variables);

  // Puts the samples in order. Times then count ticks from the run's first sample, and never wrap.
  void Finish();

  const std::map<std::string_view, Series>& series() const { return series_; }
  const Layout& layout() const { return layout_; }
  bool empty() const { return series_.empty() && unfired_ == 0; }
  size_t unfired() const { return unfired_; }

 private:
  absl::Status AddValues(std::span<const Variable> variables, const Variable& timestamp,
                         Series& series);
  int64_t Unwrap(uint32_t time, const Series& series);

  const Layout& layout_;
  std::map<std::string_view, Series> series_;
  std::optional<uint32_t> origin_;
  size_t unfired_ = 0;
};

}  // namespace pmukit::aie::results::internal

#endif  // PMUKIT_AIE_RESULTS_RUN_H_
