#ifndef PMUKIT_IBS_SYMBOLS_SYMBOL_SOURCE_H_
#define PMUKIT_IBS_SYMBOLS_SYMBOL_SOURCE_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "pmukit/common/base/diagnostics.h"
#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/symbols/binary_names.h"

namespace pmukit::ibs {

// Names code. To give names of your own, implement the first three functions. They are called from
// one thread at a time. A `place` is an offset in a kFile, and an address in any other binary.
class SymbolSource {
 public:
  virtual ~SymbolSource() = default;

  // These return "" for what they do not know.
  virtual std::string FunctionAt(const Binary& binary, uint64_t place) = 0;
  virtual std::string LineAt(const Binary& binary, uint64_t place) = 0;  // "FILE:LINE"
  // Why names are missing or in doubt. Show these to the user.
  virtual std::vector<std::string> warnings() const = 0;

  // An analysis asks only the rest, whose defaults answer from those three.

  // Never null. Hold the result only while you need it, so that its files can be closed.
  virtual std::shared_ptr<internal::BinaryNames> Load(const internal::MappedBinary& binary);
  virtual pmukit::internal::Diagnostics diagnostics() const;
  // Whether several threads gain by loading and asking at once.
  virtual bool is_concurrent() const { return false; }
  // How many threads may read one large binary.
  virtual void SetJobs(size_t /*jobs*/) {}
  // Does the slow part of Load for a file, and warns of nothing, since it may not be needed.
  virtual void Preload(const Binary& /*binary*/, bool /*with_dwarf*/) {}
  // Gives its warnings their weights. `unnamed` of the samples fell on code without a symbol.
  virtual void AddSamples(const internal::MappedBinary& /*binary*/, uint64_t /*samples*/,
                          uint64_t /*unnamed*/) {}
  // Whether it can name the kernel's code even where a capture does not map it.
  virtual bool names_unmapped_kernel() const { return false; }
  // The paths that it has opened so far.
  virtual std::vector<std::string> files_read() const { return {}; }

 private:
  std::shared_ptr<std::mutex> turn_ = std::make_shared<std::mutex>();
};

namespace internal {

// Never null, though either argument may be.
std::shared_ptr<BinaryNames> NamesOf(const MappedBinary* binary, SymbolSource* symbols);
std::shared_ptr<BinaryData> DataOf(const MappedBinary* binary, SymbolSource* symbols);

}  // namespace internal

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_SYMBOLS_SYMBOL_SOURCE_H_
