#ifndef PMUKIT_COMMON_DOCUMENT_REPORT_FORMAT_H_
#define PMUKIT_COMMON_DOCUMENT_REPORT_FORMAT_H_

#include <cstdint>

namespace pmukit {

// The choices of a command's --format. Text is for people, and may change between releases.
enum class ReportFormat : uint8_t { kText, kJson, kCsv };

}  // namespace pmukit

#endif  // PMUKIT_COMMON_DOCUMENT_REPORT_FORMAT_H_
