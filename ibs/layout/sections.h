#ifndef PMUKIT_IBS_LAYOUT_SECTIONS_H_
#define PMUKIT_IBS_LAYOUT_SECTIONS_H_

#include <span>
#include <string>
#include <vector>

#include "pmukit/common/table/report.h"
#include "pmukit/ibs/layout/type_layout.h"

// Layouts for people: as text, or as a part of a page.
namespace pmukit::ibs::internal {

struct Section {
  std::string heading = {};
  pmukit::internal::Report tables = {};
  std::vector<std::string> paragraphs = {};
};

// One for each type, with its members and advice.
std::vector<Section> TypeSections(std::span<const TypeLayout> types);
// The ranking, and then the advice that asks for a change, unless the type costs next to nothing.
std::vector<Section> RankingSections(std::span<const TypeLayout> types);
// The ranking, and then each type.
std::vector<Section> PageSections(std::span<const TypeLayout> types);

std::vector<std::string> LinesOf(std::span<const Section> sections);
std::string HtmlOf(std::span<const Section> sections);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_SECTIONS_H_
