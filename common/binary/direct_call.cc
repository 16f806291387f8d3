#include "pmukit/common/binary/direct_call.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

namespace pmukit::internal {
namespace {

// The C library resolves a call of memcpy to a variant such as __memcpy_evex, and gcc moves the
// unlikely parts of a function `f` to `f.cold`.
bool LeadsTo(std::string_view called, std::string_view function) {
  called = called.substr(0, called.find('@'));
  function = absl::StripSuffix(function.substr(0, function.find('@')), ".cold");
  return function == called || function.starts_with(absl::StrCat("__", called, "_"));
}

}  // namespace

bool DirectCall::Reaches(std::span<const std::string> callee) const {
  return std::ranges::find_first_of(names, callee, LeadsTo) != names.end();
}

}  // namespace pmukit::internal
