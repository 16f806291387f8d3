#ifndef PMUKIT_COMMON_WEB_PAGE_H_
#define PMUKIT_COMMON_WEB_PAGE_H_

#include <string>

#include "pmukit/common/document/document.h"
#include "pmukit/common/document/writer.h"

namespace pmukit::internal {

// One HTML page that loads nothing else. It has what text would show, with charts, links, and
// tables that sort by any heading.
absl::Status WritePage(const Document& document, WriteBytes write);
std::string RenderPage(const Document& document);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_WEB_PAGE_H_
