#include "pmukit/common/binary/routines.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/strip.h"

namespace pmukit::internal {
namespace {

using enum Routine::Work;

constexpr Routine::Pointers kFirstOfC = {kRdi, kNoGpr};
constexpr Routine::Pointers kFirstOfGo = {kRax, kNoGpr};

constexpr Routine GoComparison(std::string_view name, Gpr second, Gpr length) {
  return {.name = name,
          .work = kCompares,
          .pointers = {kRax, second},
          .pointers_in_body = {kRsi, kRdi},
          .length = length};
}

constexpr Routine kRoutines[] = {
    {.name = "memcpy", .work = kCopies, .length = kRdx},
    {.name = "mempcpy", .work = kCopies, .length = kRdx},
    {.name = "memmove", .work = kCopies, .length = kRdx},
    {.name = "memcmp", .work = kCompares, .length = kRdx},
    {.name = "memcmpeq", .work = kCompares, .length = kRdx},
    {.name = "bcmp", .work = kCompares, .length = kRdx},
    {.name = "memset", .work = kFills, .pointers = kFirstOfC, .length = kRdx},
    {.name = "bzero", .work = kFills, .pointers = kFirstOfC, .length = kRsi},
    {.name = "memchr", .work = kScans, .pointers = kFirstOfC, .length = kRdx},
    {.name = "memrchr", .work = kScans, .pointers = kFirstOfC, .length = kRdx},
    {.name = "strcpy", .work = kCopies, .is_for_strings = true},
    {.name = "stpcpy", .work = kCopies, .is_for_strings = true},
    {.name = "strncpy", .work = kCopies, .is_for_strings = true},
    {.name = "strcmp", .work = kCompares, .is_for_strings = true},
    {.name = "strncmp", .work = kCompares, .is_for_strings = true},
    {.name = "strcasecmp", .work = kCompares, .is_for_strings = true},
    {.name = "strncasecmp", .work = kCompares, .is_for_strings = true},
    {.name = "strlen", .work = kScans, .pointers = kFirstOfC, .is_for_strings = true},
    {.name = "strnlen", .work = kScans, .pointers = kFirstOfC, .is_for_strings = true},
    {.name = "strchr", .work = kScans, .pointers = kFirstOfC, .is_for_strings = true},
    {.name = "strchrnul", .work = kScans, .pointers = kFirstOfC, .is_for_strings = true},
    {.name = "strrchr", .work = kScans, .pointers = kFirstOfC, .is_for_strings = true},
    {.name = "runtime.duffcopy", .work = kCopies, .is_unrolled = true},
    {.name = "runtime.duffzero", .work = kFills, .pointers = kFirstOfC, .is_unrolled = true},
    {.name = "runtime.memmove", .work = kCopies, .pointers = {kRax, kRbx}, .length = kRcx},
    {.name = "runtime.memclrNoHeapPointers",
     .work = kFills,
     .pointers = kFirstOfGo,
     .length = kRbx},
    GoComparison("runtime.memequal", kRbx, kRcx),
    GoComparison("runtime.cmpstring", kRcx, kNoGpr),
    GoComparison("internal/bytealg.Compare", kRdi, kNoGpr),
};

}  // namespace

const Routine* RoutineNamed(std::string_view symbol) {
  if (symbol.starts_with("_Z")) return nullptr;
  symbol = symbol.substr(0, symbol.find('@'));
  // With _FORTIFY_SOURCE, the call is of such as __memcpy_chk, which has one more argument.
  if (absl::ConsumePrefix(&symbol, "__")) absl::ConsumeSuffix(&symbol, "_chk");
  const Routine* const found = std::ranges::find(kRoutines, symbol, &Routine::name);
  return found != std::end(kRoutines) ? found : nullptr;
}

}  // namespace pmukit::internal
