#include "pmukit/tests/shell.h"

#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit {

Outcome Shell(std::string_view script) {
  const std::string runfiles = std::filesystem::current_path();
  const std::string file = WriteTestFile(
      ".script",
      absl::StrCat("set -o pipefail; cd \"$(dirname \"$0\")\"; exec >.out 2>.err </dev/null\n",
                   "root='", runfiles, "'; ln -sfn \"$root/examples\" examples\n",
                   "export HOME=$PWD PATH=$root/tools:$root/ibs/testing:$PATH\n", script));
  const int status = std::system(absl::StrCat("bash '", file, "'").c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, ReadTestFile(TestPath(".out")),
          ReadTestFile(TestPath(".err"))};
}

std::string Out(std::string_view script) {
  const Outcome outcome = Shell(script);
  EXPECT_EQ(outcome.status, 0) << script;
  EXPECT_EQ(outcome.err, "") << script;
  return outcome.out;
}

std::string Corpus() {
  const char* const folder = std::getenv("PMUKIT_CORPUS");
  if (folder != nullptr && std::filesystem::is_directory(folder)) return folder;
  Must(absl::NotFoundError("set PMUKIT_CORPUS to the absolute path of the conformance corpus"));
  return "";
}

}  // namespace pmukit
