#include "pmukit/ibs/stream/data_gaps.h"

#include "absl/strings/str_cat.h"

namespace pmukit::ibs::internal {

void NoteGaps(const GapCounts& counts, bool filters_types, SymbolSource* symbols,
              pmukit::internal::Diagnostics& diagnostics) {
  using pmukit::internal::Diagnostic;
  constexpr Diagnostic::Kind kNoDebugInfo = {
      .name = "no_debug_info",
      .severity = pmukit::internal::Severity::kNote,
      .of_one = "some samples have no type, for lack of DWARF debug information: $2 in $0",
      .of_many = "some samples have no type, for lack of DWARF debug information in $0 binaries"};
  for (const auto& [binary, count] : counts.without_debug_info) {
    // Even a program that was built with -g has a few, in its start-up code and its libraries'
    // globals.
    if (binary == nullptr || binary->binary.kind != Binary::Kind::kFile ||
        100 * count < counts.accesses)
      continue;
    if (symbols != nullptr && symbols->is_concurrent() && !symbols->Load(*binary)->is_sound())
      continue;
    diagnostics.Add({.kind = kNoDebugInfo,
                     .weight = count,
                     .subject = *binary->path,
                     .remedy = "build with -g, or install the package with the debug symbols"});
  }
  if (!filters_types || counts.typed == counts.accesses) return;
  diagnostics.Add(Diagnostic::Note(absl::StrCat(
      counts.accesses - counts.typed, " of ", counts.accesses,
      " accesses have no type, and so fail --type; without it, --by type gives the reasons")));
}

}  // namespace pmukit::ibs::internal
