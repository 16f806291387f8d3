#ifndef PMUKIT_COMMON_DOCUMENT_CODE_IN_PROSE_H_
#define PMUKIT_COMMON_DOCUMENT_CODE_IN_PROSE_H_

#include <string_view>
#include <vector>

#include "pmukit/common/document/document.h"

namespace pmukit::internal {

// `lead` and then `text`, in which what stands in backquotes becomes code.
Paragraph ProseOf(std::vector<Phrase> lead, std::string_view text,
                  Paragraph::Kind kind = Paragraph::Kind::kPlain);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_DOCUMENT_CODE_IN_PROSE_H_
