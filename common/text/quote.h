#ifndef PMUKIT_COMMON_TEXT_QUOTE_H_
#define PMUKIT_COMMON_TEXT_QUOTE_H_

#include <string>
#include <string_view>

namespace pmukit::internal {

// `text` with control characters written as \xNN, so that it cannot steer a terminal.
std::string Printable(std::string_view text);

// Printable text in single quotes, for messages. Long text is cut short.
std::string Quoted(std::string_view text);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_TEXT_QUOTE_H_
