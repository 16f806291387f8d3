#ifndef PMUKIT_COMMON_BINARY_RUST_SOURCES_H_
#define PMUKIT_COMMON_BINARY_RUST_SOURCES_H_

#include <string_view>

#include "absl/strings/match.h"

namespace pmukit::internal {

// Whether a source is of Rust's own library, as rustup names those, or as distributions do:
// /usr/src/rustc-1.63.0/library/core/src/cmp.rs.
inline bool IsOfRustsLibrary(std::string_view path) {
  return path.starts_with("/rustc/") || path.starts_with("/rust/deps/") ||
         absl::StrContains(path, "/rustlib/src/") ||
         (absl::StrContains(path, "/rustc-1.") &&
          (absl::StrContains(path, "/library/") || absl::StrContains(path, "/vendor/")));
}

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_RUST_SOURCES_H_
