#ifndef PMUKIT_COMMON_TEXT_SHORT_NAME_H_
#define PMUKIT_COMMON_TEXT_SHORT_NAME_H_

#include <string>
#include <string_view>

namespace pmukit::internal {

// Writes the innermost arguments of a long name's templates as "<...>", until it fits a terminal.
std::string ShortName(std::string_view name);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_SHORT_NAME_H_
