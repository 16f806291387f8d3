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
  // On a page: its own id, and by row of its first table their ids, or those that they lead to.
  std::string id = {};
  std::vector<std::string> row_ids = {};
  std::vector<std::string> row_targets = {};
};

// One for each type, with its members and advice.
std::vector<Section> TypeSections(std::span<const TypeLayout> types);
// The ranking, and then the advice that asks for a change, unless the type costs next to nothing.
std::vector<Section> RankingSections(std::span<const TypeLayout> types);
// The ranking, and then each type.
std::vector<Section> PageSections(std::span<const TypeLayout> types);

// In PageSections, by the numbers of the type and the member.
std::string IdOfType(size_t type);
std::string IdOfMember(size_t type, size_t member);

std::vector<std::string> LinesOf(std::span<const Section> sections, bool shortens_names);
std::string HtmlOf(std::span<const Section> sections);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_SECTIONS_H_
