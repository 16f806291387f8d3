#ifndef PMUKIT_IBS_REPORT_PAGE_TEXT_H_
#define PMUKIT_IBS_REPORT_PAGE_TEXT_H_

#include <span>
#include <string>
#include <vector>

namespace pmukit::ibs {

// What a page cannot learn from an Analysis. Its reader may never see the command that made it.
struct PageText {
  std::string title;
  std::vector<std::string> filters = {};   // Each in words, such as "--symbol scan".
  std::vector<std::string> warnings = {};  // Such as those of the SymbolSource.
};

namespace internal {

// The filters and all the warnings, as HTML.
std::string HeadOf(const PageText& text, std::span<const std::string> more_warnings);

}  // namespace internal
}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_REPORT_PAGE_TEXT_H_
