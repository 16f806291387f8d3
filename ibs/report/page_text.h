#ifndef PMUKIT_IBS_REPORT_PAGE_TEXT_H_
#define PMUKIT_IBS_REPORT_PAGE_TEXT_H_

#include <span>
#include <string>
#include <vector>

#include "pmukit/common/document/document.h"

namespace pmukit::ibs {

// What a page cannot learn from an Analysis. Its reader may never see the command that made it.
struct PageText {
  std::string title;
  std::vector<std::string> filters = {};   // Each in words, such as "--symbol scan".
  std::vector<std::string> warnings = {};  // Such as those of the SymbolSource.
};

namespace internal {

// A page that so far has its title, all the warnings and the filters.
pmukit::internal::Document BeginPage(const PageText& text,
                                     std::span<const std::string> more_warnings);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_REPORT_PAGE_TEXT_H_
