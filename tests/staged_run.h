#ifndef PMUKIT_TESTS_STAGED_RUN_H_
#define PMUKIT_TESTS_STAGED_RUN_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {

// A program that was really built and run, and a capture of it whose samples are SYNTHETIC.
class StagedRun {
 public:
  struct Access {
    uint64_t ip;
    uint64_t address;
    unsigned bytes = 8;
    bool is_store = false;
    uint64_t latency = 0;  // A load with any has missed.
    uint32_t thread = 0;
    bool hit_modified = false;
    bool is_locked = false;
  };

  // Builds `source`, which has no main, in the test's folder. The run evaluates `expressions`.
  StagedRun(std::string_view source, const std::vector<std::string>& expressions,
            std::string_view compiler = "g++ -g -O2");

  uint64_t operator[](const std::string& expression) const { return values_.at(expression); }

  void Add(const Access& access, int times = 1);
  // Writes perf.data in the test's folder.
  void Save() const;

 private:
  std::map<std::string, uint64_t> values_;
  CaptureWriter writer_{kZen4Machine};
  uint64_t time_ = 1000;
};

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_TESTS_STAGED_RUN_H_
