#ifndef PMUKIT_CELL_OPROFILE_LINE_PARSER_H_
#define PMUKIT_CELL_OPROFILE_LINE_PARSER_H_

#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/cell/oprofile/catalog.h"

// The grammar of single lines, which are trimmed and are no comments. Errors give only the cause.
namespace pmukit::cell::oprofile::internal {

// The "arch/cpu" of an include line, or nothing for another line.
absl::StatusOr<std::optional<std::string_view>> IncludeIn(std::string_view line);

// `bare_number` is set if the number lacks its 0x; it is hex even so.
absl::Status ParseEvent(std::string_view line, Event& event, bool& bare_number);
absl::Status ParseMaskHeader(std::string_view line, Mask& mask);
absl::Status ParseMaskEntry(std::string_view line, MaskEntry& entry);

// Editors turn tabs into spaces, so an entry is known by its number, not by its tab.
inline bool IsMaskEntry(std::string_view line) {
  return line.front() >= '0' && line.front() <= '9';
}

// Whether the line has none of the keys of either file, as a title has none.
bool IsProse(std::string_view line);

}  // namespace pmukit::cell::oprofile::internal

#endif  // PMUKIT_CELL_OPROFILE_LINE_PARSER_H_
