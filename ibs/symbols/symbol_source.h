#ifndef PMUKIT_IBS_SYMBOLS_SYMBOL_SOURCE_H_
#define PMUKIT_IBS_SYMBOLS_SYMBOL_SOURCE_H_

#include <cstdint>
#include <string>
#include <vector>

namespace pmukit::ibs {
namespace internal {
class BinaryLoader;
}  // namespace internal

// Something that code ran from, as a capture describes it.
struct Binary {
  enum class Kind : uint8_t { kUnknown, kFile, kKernel, kModule, kJit };

  Kind kind = Kind::kUnknown;
  std::string path = {};      // For kJit, that of its perf-PID.map.
  std::string build_id = {};  // In hex. Empty if the capture has none.
  // For the kernel and its modules: a symbol of the kernel, and the address that it had.
  std::string anchor = {};
  uint64_t anchor_address = 0;
  std::string capture = {};  // For kJit: the name of the capture, since pids repeat.
  std::string host = {};     // For a kFile without a build id: where it was recorded.

  friend auto operator<=>(const Binary&, const Binary&) = default;
};

// Names code. A `place` is an offset in a kFile, and an address in any other binary. Your own is
// called from one thread at a time.
class SymbolSource {
 public:
  virtual ~SymbolSource() = default;

  // These return "" for what they do not know.
  virtual std::string FunctionAt(const Binary& binary, uint64_t place) = 0;
  virtual std::string LineAt(const Binary& binary, uint64_t place) = 0;  // "FILE:LINE"

  // Why names are missing or in doubt. Show these to the user.
  virtual std::vector<std::string> warnings() const = 0;

  // Not API.
  virtual internal::BinaryLoader* parallel_loader() { return nullptr; }
};

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_SYMBOLS_SYMBOL_SOURCE_H_
