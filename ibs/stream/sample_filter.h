#ifndef PMUKIT_IBS_STREAM_SAMPLE_FILTER_H_
#define PMUKIT_IBS_STREAM_SAMPLE_FILTER_H_

#include <cstdint>
#include <functional>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/ibs/stream/selection.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// A function's name as filters see it: "cfree" for "cfree@GLIBC_2.2.5".
std::string_view WithoutVersion(std::string_view name);

// Whether a function passes by its name, or by one of its `aliases`, which may be null.
bool PassesByAnyName(const std::string& name, const std::vector<const std::string*>* aliases,
                     absl::FunctionRef<bool(std::string_view)> test);

// One of a Filter's functions. It is called under `user_code`, and once for each name.
class NameTest {
 public:
  NameTest(std::function<bool(std::string_view)> test, std::mutex& user_code)
      : test_(std::move(test)), user_code_(&user_code) {}

  explicit operator bool() const { return static_cast<bool>(test_); }

  bool Passes(std::string_view name);
  // By any name of the place's function, or of one that it is inlined into.
  bool Passes(const KnownPlace& named);

 private:
  std::function<bool(std::string_view)> test_;
  std::mutex* user_code_;
  absl::flat_hash_map<std::string, bool> verdicts_;
};

// A Filter, made quick to apply. Any thread may use it.
class SampleFilter {
 public:
  SampleFilter(Filter filter, std::mutex& user_code);

  // Whether PassesFields, `event` or `command` can fail a sample.
  bool tests_fields() const { return tests_fields_; }
  bool drops_samples() const {
    return tests_fields_ || binary || symbol || type || allocation || !levels().empty();
  }
  const std::vector<Level>& levels() const { return filter_.levels; }
  // The process, the thread, the CPU, the time and the mode.
  bool PassesFields(const perfdata::Sample& sample, uint64_t start_time) const;

  NameTest event;
  NameTest command;
  NameTest binary;
  NameTest symbol;
  NameTest on_stack;
  NameTest type;
  NameTest allocation;

 private:
  Filter filter_;  // Its ranges are sorted, and apart.
  bool tests_fields_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_SAMPLE_FILTER_H_
