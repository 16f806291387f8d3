#ifndef PMUKIT_TESTS_SERVED_H_
#define PMUKIT_TESTS_SERVED_H_

#include <string>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace pmukit {

// Shell lines that start `ibs view` with these arguments, and end it with the script. Then $address
// is the first line that it printed, $viewer is its pid, and `get PATH` prints its answer.
inline std::string StartViewer(std::string_view arguments) {
  return absl::StrCat("rm -f address; mkfifo address; pmukit-ibs view ", arguments,
                      R"sh( >address 2>view.err &
    viewer=$!; trap 'kill $viewer 2>/dev/null; wait' EXIT
    read -r address <address || { cat view.err >&2; exit 1; }
    get() {
      local rest=${address#http://127.0.0.1:}
      exec 9<>"/dev/tcp/127.0.0.1/${rest%%/*}"
      printf 'GET /%s HTTP/1.1\r\nHost: localhost\r\n\r\n' "${rest#*/}$1" >&9
      cat <&9; exec 9<&-
    }
  )sh");
}

}  // namespace pmukit

#endif  // PMUKIT_TESTS_SERVED_H_
