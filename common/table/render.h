#ifndef PMUKIT_COMMON_TABLE_RENDER_H_
#define PMUKIT_COMMON_TABLE_RENDER_H_

#include <string>
#include <string_view>

#include "pmukit/common/table/report.h"

namespace pmukit::internal {

// Aligned text. Absent facts, empty tables and columns without a value are left out.
std::string RenderText(const Report& report);

// RFC 4180 with \n line ends. Text that a spreadsheet would run as a formula gets a ' before it.
std::string RenderCsv(const Report& report);

// One object. Bytes that are not UTF-8 become U+FFFD.
std::string RenderJson(const Report& report);

// Single texts, as those two write them.
std::string CsvText(std::string_view bytes);
std::string JsonText(std::string_view text);
std::string ValidUtf8(std::string_view text);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TABLE_RENDER_H_
