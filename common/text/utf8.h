#ifndef PMUKIT_COMMON_TEXT_UTF8_H_
#define PMUKIT_COMMON_TEXT_UTF8_H_

#include <string>
#include <string_view>

namespace pmukit::internal {

// `bytes` with U+FFFD for each byte that starts no character, and for each unfinished character.
std::string ValidUtf8(std::string_view bytes);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_UTF8_H_
