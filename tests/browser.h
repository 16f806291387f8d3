#ifndef PMUKIT_TESTS_BROWSER_H_
#define PMUKIT_TESTS_BROWSER_H_

#include <string>

#include "absl/strings/str_cat.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/tests/shell.h"

namespace pmukit {

// Opens a page of the test's folder in headless Chromium, and gives what the function body `script`
// returns there.
inline std::string EvaluateInBrowser(const std::string& page, const std::string& script) {
  WriteTestFile("probed.html",
                absl::StrCat(ReadTestFile(TestPath(page)), "<script>document.title = (() => {",
                             script, "})();</script>"));
  const Outcome outcome = Shell(R"sh(sandbox=(); ((EUID)) || sandbox=(--no-sandbox)
    chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
      --disable-component-update --disable-sync --user-data-dir=profile "${sandbox[@]}" --dump-dom "file://$PWD/probed.html" |
      grep -oP '<title>\K.*(?=</title>\s*$)' | sed -n 1p)sh");
  return outcome.status == 0 ? outcome.out.substr(0, outcome.out.find('\n')) : outcome.err;
}

}  // namespace pmukit

#endif  // PMUKIT_TESTS_BROWSER_H_
