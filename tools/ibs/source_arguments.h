#ifndef PMUKIT_TOOLS_IBS_SOURCE_ARGUMENTS_H_
#define PMUKIT_TOOLS_IBS_SOURCE_ARGUMENTS_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/annotate/source_files.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {

// What the commands that show source code take.
class SourceArguments {
 public:
  void Declare(Arguments& arguments) {
    arguments.Add({"--source-dir", "Where sources that have moved are now; can repeat", "DIR"},
                  folders_);
    arguments.Add({"--no-source", "Show code without the text of its source lines"}, shows_none_);
  }

  // Null if no source is to be shown. It lives as long as this does.
  ibs::SourceFiles* Open() { return shows_none_ ? nullptr : &sources_.emplace(folders_); }

  // After the work.
  internal::Diagnostics diagnostics() const {
    return sources_ ? sources_->diagnostics() : internal::Diagnostics();
  }
  absl::Status RefuseToReplace(Console& console) const {
    return sources_ ? console.RefuseToReplace(sources_->files_read()) : absl::OkStatus();
  }

 private:
  std::vector<std::string> folders_;
  bool shows_none_ = false;
  std::optional<ibs::SourceFiles> sources_;
};

}  // namespace pmukit::cli

#endif  // PMUKIT_TOOLS_IBS_SOURCE_ARGUMENTS_H_
