#include "pmukit/tools/cli/command.h"

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/document/writer.h"

namespace pmukit::cli {
namespace {
constexpr std::string_view kUsageMark = "pmukit/usage";
}  // namespace

absl::Status WrongUsage(std::string_view cause) {
  absl::Status status = absl::InvalidArgumentError(cause);
  status.SetPayload(kUsageMark, {});
  return status;
}

bool IsWrongUsage(const absl::Status& status) { return status.GetPayload(kUsageMark).has_value(); }

void ReportCommand::Declare(Arguments& arguments) {
  DeclareOwn(arguments);
  arguments.AddChoice({"--format", "Form of the result"}, {"text", "json", "csv"}, format_);
}

absl::Status ReportCommand::Run(Console& console) {
  PMUKIT_ASSIGN_OR_RETURN(internal::Document document, MakeDocument(console));
  document.warnings = console.warnings();
  document.shortens_names = console.output_is_terminal();
  console.EndProgress();
  return internal::Write(document, format(),
                         [&](std::string_view piece) { return console.Write(piece); });
}

}  // namespace pmukit::cli
