#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "pmukit/cell/oprofile/lint.h"
#include "pmukit/cell/oprofile/loader.h"

// The input is unit_masks, a form feed, and events. Every include finds the same two.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace oprofile = pmukit::cell::oprofile;
  const std::pair<std::string, std::string> texts = absl::StrSplit(
      std::string_view(reinterpret_cast<const char*>(data), size), absl::MaxSplits('\f', 1));
  const absl::StatusOr<oprofile::Catalog> catalog = oprofile::internal::LoadWithErrors(
      [&](std::string_view cpu, std::string_view file) -> absl::StatusOr<pmukit::Input> {
        return pmukit::Input::FromBytes(absl::StrCat(cpu, "/", file),
                                        file == "events" ? texts.second : texts.first);
      });
  if (!catalog.ok()) return 0;
  for (const pmukit::Finding& finding : oprofile::internal::FindingsOf(*catalog)) {
    if (finding.file.empty() || finding.line == 0) std::abort();
  }
  if (!catalog->events.empty()) catalog->MaskOf(catalog->events.back());
  return 0;
}
