#ifndef PMUKIT_IBS_SYMBOLS_BINARY_LOADER_H_
#define PMUKIT_IBS_SYMBOLS_BINARY_LOADER_H_

#include <sys/types.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/common/base/diagnostics.h"
#include "pmukit/common/binary/direct_call.h"
#include "pmukit/common/binary/source_line.h"
#include "pmukit/common/binary/unwind_rule.h"
#include "pmukit/ibs/symbols/place.h"
#include "pmukit/common/access/binary_data.h"

namespace pmukit::ibs::internal {

using pmukit::internal::Access;
using pmukit::internal::BinaryData;

// Where a binary's names come from.
struct Provenance {
  std::string path = {};        // Of the file that was read.
  std::set<uid_t> owners = {};  // Whoever may have written it.
};

// What one binary can tell, as a Module does. Any thread may ask. This one knows nothing.
class BinaryNames {
 public:
  virtual ~BinaryNames() = default;

  virtual pmukit::internal::FunctionSpan FunctionAt(uint64_t offset) {
    return {"", offset, offset + 1};
  }
  virtual std::vector<std::string> AliasesAt(uint64_t /*offset*/) { return {}; }
  virtual bool Calls(uint64_t /*offset*/, std::span<const std::string> /*callee*/) { return false; }
  virtual std::optional<pmukit::internal::DirectCall> CallBefore(uint64_t /*offset*/) { return {}; }
  virtual pmukit::internal::SourceLine LineAt(uint64_t /*offset*/) { return {}; }
  virtual pmukit::internal::Listing ListingAt(uint64_t /*offset*/) { return {}; }
  virtual std::vector<pmukit::internal::InlinedCall> InlinedAt(uint64_t /*offset*/) { return {}; }
  virtual std::optional<pmukit::internal::UnwindRule> UnwindRuleAt(uint64_t /*offset*/) {
    return {};
  }
  virtual Provenance provenance() { return {}; }
  // Whether it is a file that was found, and in which no damage has shown.
  virtual bool is_sound() const { return false; }
  // What it can tell of data, or null. That lives as long as this does.
  virtual BinaryData* data() { return nullptr; }
};

// The side of a SymbolSource that many threads can use at once.
class BinaryLoader {
 public:
  virtual ~BinaryLoader() = default;

  // Never null. Hold the result only while you need it, so that its files can be closed.
  virtual std::shared_ptr<BinaryNames> Load(const MappedBinary& binary) = 0;

  // Does the slow part of Load for a file, and warns of nothing, since it may not be needed.
  virtual void Preload(const Binary& binary, bool with_dwarf) = 0;

  // These give its warnings their weights. `unnamed` of the samples fell on code without a symbol.
  virtual void AddSamples(const MappedBinary& binary, uint64_t samples, uint64_t unnamed) = 0;
  // Adds to its warnings another cause of missing names.
  virtual void Warn(pmukit::internal::Diagnostic diagnostic) = 0;

  // Whether it can name the kernel's code even where a capture does not map it.
  virtual bool has_given_kallsyms() const = 0;
  // The paths that it has opened so far.
  virtual std::vector<std::string> files_read() const = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_BINARY_LOADER_H_
