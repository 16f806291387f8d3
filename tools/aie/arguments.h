#ifndef PMUKIT_TOOLS_AIE_ARGUMENTS_H_
#define PMUKIT_TOOLS_AIE_ARGUMENTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/plan.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// --device and --first-core-row, which say what an address means.
class DeviceArguments {
 public:
  void Declare(Arguments& arguments);
  // The options win over what a script has recorded.
  absl::StatusOr<aie::Array> Array(std::optional<aie::Array> recorded = {}) const;

 private:
  std::optional<std::string> device_;
  std::optional<uint64_t> first_core_row_;
};

// What to count, and on what array.
class PlanArguments {
 public:
  void Declare(Arguments& arguments);
  absl::StatusOr<aie::Plan> Plan(Console& console) const;

 private:
  DeviceArguments device_;
  std::vector<std::string> selections_;
  std::optional<std::string> ini_;
  std::optional<uint64_t> columns_;
  std::optional<uint64_t> rows_;
};

absl::StatusOr<aie::ct::Script> OpenScript(const std::string& path);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_AIE_ARGUMENTS_H_
