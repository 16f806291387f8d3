#ifndef PMUKIT_IBS_LAYOUT_TABLES_H_
#define PMUKIT_IBS_LAYOUT_TABLES_H_

#include <cstdint>
#include <span>
#include <string_view>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/layout/type_layout.h"

// Layouts as tables, with the keys of JSON and CSV.
namespace pmukit::ibs::internal {

// One row for each type, with its members and advice inside. It is also the ranking for people.
pmukit::internal::Table TypeTable(std::span<const TypeLayout> types);
// One row for each member, which also tells its type's name and advice.
pmukit::internal::Table FlatTable(std::span<const TypeLayout> types);

std::string_view NameOf(Heat heat);
std::string_view NameOf(LayoutAdvice::Kind kind);
uint64_t CacheLinesOf(const TypeLayout& type);
uint64_t HoleBytesOf(const TypeLayout& type);
uint64_t PaddingOf(const TypeLayout& type);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_TABLES_H_
