#ifndef PMUKIT_IBS_SYMBOLS_BINARY_NAMES_H_
#define PMUKIT_IBS_SYMBOLS_BINARY_NAMES_H_

#include <sys/types.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "pmukit/common/access/binary_data.h"
#include "pmukit/common/binary/direct_call.h"
#include "pmukit/common/binary/source_line.h"
#include "pmukit/common/binary/unwind_rule.h"

namespace pmukit::ibs::internal {

using pmukit::internal::Access;
using pmukit::internal::BinaryData;

// Where a binary's names come from.
struct Provenance {
  std::string path = {};        // Of the file that was read.
  std::set<uid_t> owners = {};  // Whoever may have written it.
  std::string build_id = {};    // In hex.
};

// What one binary can tell, as a Module does. Any thread may ask. This one knows nothing.
class BinaryNames {
 public:
  virtual ~BinaryNames() = default;

  virtual pmukit::internal::FunctionSpan FunctionAt(uint64_t offset) {
    return {"", offset, offset + 1};
  }
  // The first and last of some offsets around this one that all have its function.
  virtual std::pair<uint64_t, uint64_t> ExtentAt(uint64_t offset) {
    const pmukit::internal::FunctionSpan found = FunctionAt(offset);
    if (found.end <= offset) return {offset, offset};
    return {std::min(found.start, offset), found.end - 1};
  }
  // Whether LineAt may know any offset of such an extent.
  virtual bool MayHaveLines(uint64_t /*first*/, uint64_t /*last*/) { return false; }
  virtual std::vector<std::string> AliasesAt(uint64_t /*offset*/) { return {}; }
  virtual bool Calls(uint64_t /*offset*/, std::span<const std::string> /*callee*/) { return false; }
  virtual std::optional<pmukit::internal::DirectCall> CallBefore(uint64_t /*offset*/) { return {}; }
  // Does the slow part of LineAt, and perhaps of InlinedAt, for all these offsets at once.
  virtual void ReadAhead(std::span<const uint64_t> /*offsets*/, bool /*with_inlined*/) {}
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

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_BINARY_NAMES_H_
