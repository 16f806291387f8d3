#ifndef PMUKIT_IBS_SYMBOLS_BINARY_LOADER_H_
#define PMUKIT_IBS_SYMBOLS_BINARY_LOADER_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "pmukit/common/binary/source_line.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

// What one binary can tell. Any thread may ask. This one knows nothing.
class BinaryNames {
 public:
  virtual ~BinaryNames() = default;

  virtual std::string FunctionAt(uint64_t /*offset*/) { return ""; }
  virtual pmukit::internal::SourceLine LineAt(uint64_t /*offset*/) { return {}; }
};

// The side of a SymbolSource that many threads can use at once.
class BinaryLoader {
 public:
  virtual ~BinaryLoader() = default;

  // Never null. Hold the result only while you need it, so that its files can be closed.
  virtual std::shared_ptr<BinaryNames> Load(const Binary& binary) = 0;

  // The paths that it has opened so far.
  virtual std::vector<std::string> files_read() const = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_BINARY_LOADER_H_
