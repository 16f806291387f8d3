#ifndef PMUKIT_IBS_PAGE_CHOOSER_H_
#define PMUKIT_IBS_PAGE_CHOOSER_H_

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/page/page_input.h"

// What a served page has at its top.
namespace pmukit::ibs::internal {

// A button for each choice, which undoes it. It has no phrase if nothing is chosen.
pmukit::internal::Paragraph ChoiceButtons(const Choice& choice);

// A form for choosing threads, and functions and types by name.
pmukit::internal::Widget Chooser(const Served& served);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CHOOSER_H_
