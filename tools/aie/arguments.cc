#include "pmukit/tools/aie/arguments.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/device_choice.h"
#include "pmukit/aie/family.h"
#include "pmukit/aie/selection.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::cli {
namespace {

// A larger number is refused later, as beyond any array.
int Small(uint64_t number) { return static_cast<int>(std::min<uint64_t>(number, 1 << 20)); }

}  // namespace

void DeviceArguments::Declare(Arguments& arguments) {
  arguments.Add(
      {"--device",
       aie::internal::DeviceNames() + " (default: what the input shows, or else aie2ps, the VE2)",
       "NAME"},
      device_);
  arguments.Add(
      {"--first-core-row",
       "The rows below it are memory tiles and the interface (default: 3 on aie2ps)", "N"},
      first_core_row_, 1);
}

absl::StatusOr<std::optional<aie::Device>> DeviceArguments::Device() const {
  if (!device_) return std::nullopt;
  return aie::ParseDevice(*device_);
}

std::optional<int> DeviceArguments::first_core_row() const {
  return first_core_row_ ? std::optional(Small(*first_core_row_)) : std::nullopt;
}

absl::StatusOr<std::optional<aie::Array>> DeviceArguments::Given(
    std::optional<aie::Array> recorded) const {
  if (!device_) return std::nullopt;
  PMUKIT_ASSIGN_OR_RETURN(aie::Array array, aie::FindArray(*device_));
  array.columns = 1;
  if (array.chip.empty() && recorded && recorded->device == array.device) array = *recorded;
  return aie::ct::internal::WithFirstCoreRow(array, first_core_row());
}

absl::StatusOr<aie::Array> DeviceArguments::Array() const {
  PMUKIT_ASSIGN_OR_RETURN(const std::optional<aie::Array> given, Given());
  return given.value_or(aie::ct::internal::WithFirstCoreRow({}, first_core_row()));
}

void PlanArguments::Declare(Arguments& arguments) {
  arguments.Add({"--metric-set",
                 "A set from 'sets', or metrics such as mm2s1.running,mm2s1.stalled; it can repeat "
                 "(default: peak_read_bandwidth)",
                 "[TILES:]SET[:CHANNEL]"},
                selections_);
  arguments.AddInput({"--ini", "Take the metric sets from an xrt.ini", "FILE"}, ini_);
  arguments.Add({"--run", "Which of that file's profile_runs to plan (default: 1)", "N"}, run_, 1);
  arguments.Add(
      {"--columns", "Of the partition (default: what the control code shows, or else 1)", "N"},
      columns_, 1);
  arguments.Add({"--rows", "Of the array, the interface included (default: 7 on aie2ps)", "N"},
                rows_, 1);
  device_.Declare(arguments);
}

absl::StatusOr<aie::Array> PlanArguments::ArrayFor(const aie::ct::Program* program) const {
  PMUKIT_ASSIGN_OR_RETURN(aie::Array array, device_.Array());
  if (program != nullptr) {
    if (program->device.value_or(array.device) != array.device)
      array = aie::Array::Usual(*program->device);
    array.rows = program->rows.value_or(array.rows);
    array.first_core_row = program->first_core_row.value_or(array.first_core_row);
    array = aie::ct::internal::WithFirstCoreRow(array, device_.first_core_row());
    PMUKIT_ASSIGN_OR_RETURN(const int needed,
                            aie::ct::internal::ColumnsNeeded(program->files, array.device));
    array.columns = program->columns.value_or(needed);
  }
  array.columns = Small(columns_.value_or(array.columns));
  array.rows = Small(rows_.value_or(array.rows));
  return array;
}

absl::StatusOr<aie::Settings> PlanArguments::Selections(const aie::Array& array,
                                                        bool has_script) const {
  if (ini_ && selections_.empty()) {
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(*ini_));
    return aie::ReadXrtIni(std::move(input), array, run_);
  }
  if (run_) return WrongUsage("--run picks among the profile_runs of --ini");
  aie::Settings settings;
  if (ini_) settings.warnings = {"--metric-set takes the place of --ini"};
  for (const std::string& text :
       selections_.empty() ? std::vector<std::string>{"peak_read_bandwidth"} : selections_) {
    PMUKIT_ASSIGN_OR_RETURN(settings.selections.emplace_back(),
                            aie::ParseSelection(text, array.device));
    // A plan shows its columns, so there only an "all" that was written can mislead.
    settings.reaches_all_columns |=
        settings.selections.back().tiles.last.column == aie::TileRange::kToEnd &&
        (has_script || absl::StrContainsIgnoreCase(text, "all:"));
  }
  return settings;
}

absl::StatusOr<aie::Plan> PlanArguments::Plan(Console& console,
                                              const aie::ct::Program* program) const {
  PMUKIT_ASSIGN_OR_RETURN(const aie::Array array, ArrayFor(program));
  PMUKIT_ASSIGN_OR_RETURN(const aie::Settings settings, Selections(array, program != nullptr));
  console.Warn(settings.warnings);
  PMUKIT_ASSIGN_OR_RETURN(aie::Plan plan, aie::MakePlan(array, settings.selections));
  const int stated = program != nullptr ? program->columns.value_or(0) : 0;
  if (settings.reaches_all_columns && !columns_ && stated == 0) {
    console.Warn({absl::StrCat(
        "nothing says how wide the partition is, so 'all' measures only ",
        array.columns == 1 ? "column 0" : absl::StrCat("columns 0 to ", array.columns - 1),
        "; give --columns")});
  }
  if (stated != 0 && array.columns > stated) {
    console.Warn({absl::StrCat("--columns is ", array.columns,
                               ", but the control code's partition has ", stated)});
  }
  return plan;
}

void ClockArgument::Declare(Arguments& arguments, std::string_view fallback) {
  arguments.Add({"--clock-mhz", absl::StrCat("The array's clock (default: ", fallback, ")"), "MHZ"},
                text_);
}

absl::StatusOr<std::optional<double>> ClockArgument::Megahertz() const {
  if (!text_) return std::nullopt;
  double clock = 0;
  if (absl::SimpleAtod(*text_, &clock) && clock >= 1 && clock <= 100000) return clock;
  return WrongUsage("--clock-mhz must be a number from 1 to 100000");
}

absl::StatusOr<aie::ct::Script> OpenScript(const std::string& path) {
  PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
  return aie::ct::ParseScript(std::move(input));
}

}  // namespace pmukit::cli
