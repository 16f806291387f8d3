#include "pmukit/tools/aie/arguments.h"

#include <algorithm>
#include <utility>

#include "pmukit/aie/family.h"
#include "pmukit/aie/selection.h"
#include "pmukit/aie/settings.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::cli {
namespace {

// A larger number is refused later, as beyond any array.
int Small(uint64_t number) { return static_cast<int>(std::min<uint64_t>(number, 1 << 20)); }

}  // namespace

void DeviceArguments::Declare(Arguments& arguments) {
  arguments.Add({"--device", "aie1, aie2, aie2p or aie2ps (default: aie2ps, the VE2)", "NAME"},
                device_);
  arguments.Add(
      {"--first-core-row",
       "The rows below it are memory tiles and the interface (default: 3 on aie2ps)", "N"},
      first_core_row_, 1);
}

absl::StatusOr<aie::Array> DeviceArguments::Array(std::optional<aie::Array> recorded) const {
  aie::Array array = recorded.value_or(aie::Array());
  if (device_) {
    PMUKIT_ASSIGN_OR_RETURN(const aie::Device device, aie::ParseDevice(*device_));
    if (device != array.device) array = aie::Array::Usual(device);
  }
  const int first_core_row = Small(first_core_row_.value_or(array.first_core_row));
  array.rows += first_core_row - array.first_core_row;
  array.first_core_row = first_core_row;
  return array;
}

void PlanArguments::Declare(Arguments& arguments) {
  arguments.Add({"--metric-set",
                 "A set from 'sets', or metrics such as mm2s1.running,mm2s1.stalled; it can repeat "
                 "(default: peak_read_bandwidth)",
                 "[TILES:]SET[:CHANNEL]"},
                selections_);
  arguments.AddInput({"--ini", "Take the metric sets from an xrt.ini", "FILE"}, ini_);
  arguments.Add({"--columns", "Of the partition (default: 1)", "N"}, columns_, 1);
  arguments.Add({"--rows", "Of the array, the interface included (default: 7 on aie2ps)", "N"},
                rows_, 1);
  device_.Declare(arguments);
}

absl::StatusOr<aie::Plan> PlanArguments::Plan(Console& console) const {
  PMUKIT_ASSIGN_OR_RETURN(aie::Array array, device_.Array());
  array.columns = Small(columns_.value_or(1));
  array.rows = Small(rows_.value_or(array.rows));
  if (ini_ && selections_.empty()) {
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(*ini_));
    PMUKIT_ASSIGN_OR_RETURN(const aie::Settings settings, aie::ReadXrtIni(std::move(input), array));
    console.Warn(settings.warnings);
    return aie::MakePlan(array, settings.selections);
  }
  if (ini_) console.Warn({"--metric-set takes the place of --ini"});
  std::vector<aie::Selection> selections;
  for (const std::string& text :
       selections_.empty() ? std::vector<std::string>{"peak_read_bandwidth"} : selections_) {
    PMUKIT_ASSIGN_OR_RETURN(selections.emplace_back(), aie::ParseSelection(text, array.device));
  }
  return aie::MakePlan(array, selections);
}

absl::StatusOr<aie::ct::Script> OpenScript(const std::string& path) {
  PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
  return aie::ct::ParseScript(std::move(input));
}

}  // namespace pmukit::cli
