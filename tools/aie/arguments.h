#ifndef PMUKIT_TOOLS_AIE_ARGUMENTS_H_
#define PMUKIT_TOOLS_AIE_ARGUMENTS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/ct/program.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/plan.h"
#include "pmukit/aie/settings.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// --device and --first-core-row, which say what an address means.
class DeviceArguments {
 public:
  void Declare(Arguments& arguments);
  absl::StatusOr<std::optional<aie::Device>> Device() const;
  std::optional<int> first_core_row() const;
  // Empty without --device. If that names only the generation of `recorded`, it is that array.
  absl::StatusOr<std::optional<aie::Array>> Given(std::optional<aie::Array> recorded = {}) const;
  // The options, or else AIE2PS.
  absl::StatusOr<aie::Array> Array() const;

 private:
  std::optional<std::string> device_;
  std::optional<uint64_t> first_core_row_;
};

// What to count, and on what array.
class PlanArguments {
 public:
  void Declare(Arguments& arguments);
  const DeviceArguments& device() const { return device_; }
  bool has_columns() const { return columns_.has_value(); }
  // The options win over the directives of `program`, which is null for a plan without a script.
  absl::StatusOr<aie::Plan> Plan(Console& console, const aie::ct::Program* program = nullptr) const;

 private:
  absl::StatusOr<aie::Array> ArrayFor(const aie::ct::Program* program) const;
  absl::StatusOr<aie::Settings> Selections(const aie::Array& array, bool has_script) const;

  DeviceArguments device_;
  std::vector<std::string> selections_;
  std::optional<std::string> ini_;
  std::optional<uint64_t> columns_;
  std::optional<uint64_t> rows_;
  std::optional<uint64_t> run_;
};

// --clock-mhz. `fallback` says in the help what is taken without it.
class ClockArgument {
 public:
  void Declare(Arguments& arguments, std::string_view fallback);
  absl::StatusOr<std::optional<double>> Megahertz() const;

 private:
  std::optional<std::string> text_;
};

absl::StatusOr<aie::ct::Script> OpenScript(const std::string& path);

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_AIE_ARGUMENTS_H_
