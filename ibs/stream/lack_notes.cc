#include "pmukit/ibs/stream/lack_notes.h"

#include <algorithm>
#include <string_view>
#include <utility>

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Diagnostic;
using pmukit::internal::Lack;

struct Wording {
  Lack lack;
  std::string_view name;
  std::string_view of_one;
  std::string_view of_many;
  std::string_view remedy;
};

constexpr Wording kWordings[] = {
    {.lack = Lack::kNoDwarf,
     .name = "no_debug_info",
     .of_one = "some samples have no type, for lack of DWARF debug information: $2 in $0",
     .of_many = "some samples have no type, for lack of DWARF debug information in $0 binaries",
     .remedy = "build with -g, or install the package with the debug symbols"},
    {.lack = Lack::kNoDebugFile,
     .name = "no_debug_file",
     .of_one = "some samples have no type, as the DWARF debug information is in a separate file "
               "that was not found: $2 in $0",
     .of_many = "some samples have no type, as the DWARF debug information is in a separate file "
                "that was not found, in $0 binaries",
     .remedy = "install the package with the debug symbols, or give their folder with --debug-dir"},
    {.lack = Lack::kLinesOnly,
     .name = "only_lines",
     .of_one = "some samples have no type, as the DWARF debug information has lines but no types: "
               "$2 in $0",
     .of_many = "some samples have no type, as the DWARF debug information has lines but no types, "
                "in $0 binaries",
     .remedy = "give the compiler -g2 in place of -g1 or -gline-tables-only"},
    {.lack = Lack::kAssembler,
     .name = "assembler",
     .of_one = "some samples have no type, as their code is written in assembler, which has no "
               "types: $2 in $0",
     .of_many = "some samples have no type, as their code is written in assembler, which has no "
                "types, in $0 binaries",
     .remedy = "memcpy and its like get their callers' types from the clock of a plain `ibs "
               "record`; in a capture with call chains, --by symbol --callers shows who called it"},
    {.lack = Lack::kStrippedGo,
     .name = "stripped_go",
     .of_one =
         "some samples have no type, as Go's linker left out the DWARF debug information: $2 in $0",
     .of_many = "some samples have no type, as Go's linker left out the DWARF debug information, "
                "in $0 binaries",
     .remedy = "link without -s and -w, and do not strip the program"},
    {.lack = Lack::kRustWithoutTypes,
     .name = "rust_without_types",
     .of_one = "some samples have no type, as rustc wrote no debug information for types: $2 in $0",
     .of_many =
         "some samples have no type, as rustc wrote no debug information for types, in $0 binaries",
     .remedy = "set debug = 2 and strip = false in Cargo's profile, or give rustc -C debuginfo=2; "
               "Rust's own library has none"},
};

}  // namespace

Diagnostic NoteOf(Lack lack, std::string binary, uint64_t samples) {
  const Wording& wording = *std::ranges::find(kWordings, lack, &Wording::lack);
  return {.kind = {.name = wording.name,
                   .severity = pmukit::internal::Severity::kNote,
                   .of_one = wording.of_one,
                   .of_many = wording.of_many},
          .weight = samples,
          .subject = std::move(binary),
          .remedy = std::string(wording.remedy)};
}

}  // namespace pmukit::ibs::internal
