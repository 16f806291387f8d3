#ifndef PMUKIT_IBS_TESTING_BUILT_PROGRAM_H_
#define PMUKIT_IBS_TESTING_BUILT_PROGRAM_H_

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/symbols/symbol_source.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {

// A program that is really compiled, for SYNTHETIC samples at the starts of its functions.
class BuiltProgram {
 public:
  struct Access {
    std::string function;
    uint64_t address = 0x5600'0000'0000;
    uint64_t latency = 300;  // Of a load, which missed unless it is 0.
    bool is_store = false;
    Moment moment = {};
    bool misses_l2 = false;
  };

  // `source` is C++ without a main, whose functions have C linkage.
  explicit BuiltProgram(std::string_view source);

  const std::string& path() const { return path_; }
  // In its captures.
  uint64_t AddressOf(const std::string& symbol) const { return addresses_.at(symbol); }
  SymbolSource* symbols() const { return symbols_.get(); }

  // A capture in which it is mapped from `path`, or else from where it was built.
  CaptureWriter NewCapture(const std::string& path = "") const;
  void Add(CaptureWriter& capture, const Access& access, int times = 1) const;

 private:
  std::string path_;
  std::map<std::string, uint64_t> addresses_;
  std::unique_ptr<SymbolSource> symbols_;
};

Capture Open(const CaptureWriter& writer);

}  // namespace pmukit::ibs::test

#endif  // PMUKIT_IBS_TESTING_BUILT_PROGRAM_H_
