#ifndef PMUKIT_IBS_SYMBOLS_JIT_MAP_H_
#define PMUKIT_IBS_SYMBOLS_JIT_MAP_H_

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "pmukit/common/binary/address_space.h"
#include "pmukit/common/binary/demangle.h"
#include "pmukit/common/io/input.h"
#include "pmukit/ibs/symbols/binary_names.h"

namespace pmukit::ibs::internal {

// perf-PID.map: "START SIZE NAME" in hex. Later lines cover earlier ones.
class JitMap final : public BinaryNames {
 public:
  static absl::StatusOr<std::shared_ptr<JitMap>> Read(Input input);

  pmukit::internal::FunctionSpan FunctionAt(uint64_t address) override;
  // Names the first line that was skipped.
  const absl::Status& fault() const { return fault_; }

 private:
  std::shared_ptr<const void> text_;  // Not the file, since a process may hold only so many open.
  pmukit::internal::AddressSpace<std::string_view> symbols_;
  pmukit::internal::DemangledNames names_;
  absl::Status fault_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_JIT_MAP_H_
