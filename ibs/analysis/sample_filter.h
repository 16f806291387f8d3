#ifndef PMUKIT_IBS_ANALYSIS_SAMPLE_FILTER_H_
#define PMUKIT_IBS_ANALYSIS_SAMPLE_FILTER_H_

#include <cstdint>
#include <mutex>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/analysis/selection.h"
#include "pmukit/ibs/perfdata/sample.h"

namespace pmukit::ibs::internal {

// A Filter, made quick to apply. Any thread may use it.
class SampleFilter {
 public:
  // The filter's functions are called under `user_code`, once for each name.
  SampleFilter(Filter filter, std::mutex& user_code);

  bool tests_fields() const { return tests_fields_; }
  bool tests_symbols() const { return static_cast<bool>(filter_.symbol); }

  // The process, the CPU and the time.
  bool PassesFields(const perfdata::Sample& sample) const;
  bool PassesEvent(const std::string& name);
  bool PassesSymbol(const std::string* interned_name);

 private:
  Filter filter_;  // Its ranges are sorted, and apart.
  bool tests_fields_;
  std::mutex& user_code_;
  absl::flat_hash_map<std::string, bool> event_verdicts_;
  absl::flat_hash_map<const std::string*, bool> symbol_verdicts_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANALYSIS_SAMPLE_FILTER_H_
