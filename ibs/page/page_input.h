#ifndef PMUKIT_IBS_PAGE_PAGE_INPUT_H_
#define PMUKIT_IBS_PAGE_PAGE_INPUT_H_

#include <cstddef>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/document/document.h"
#include "pmukit/ibs/annotate/source_files.h"
#include "pmukit/ibs/layout/type_layout.h"
#include "pmukit/ibs/page/choice.h"
#include "pmukit/ibs/report/report.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

// The line for a shell that runs `pmukit ibs` with this verb, the captures, these filters and more
// words.
using CommandLine = std::function<std::string(std::string_view verb, const Choice::Values& filters,
                                              const std::vector<std::string>& words)>;

// What a page has only if a server answers its links.
struct Served {
  const Choice& choice;
  const Analysis& whole;  // Of the same queries, with nothing chosen.
  // The functions that get a listing, and kListingQueries for at least those.
  std::vector<const Function*> listed;
  const Analysis& code;
  // Those of the chosen type, if that is one name.
  std::optional<absl::StatusOr<std::vector<TypeLayout>>> layouts = {};
};

// All that the parts of a page are made from. It must outlive them.
struct PageInput {
  // Adds the command that gives a part's figures, if there is a command line.
  void AddCommand(std::string_view verb, const Choice::Values& changes,
                  const std::vector<std::string>& words,
                  std::vector<pmukit::internal::Part>& parts) const {
    using pmukit::internal::Paragraph;
    if (!command_line) return;
    parts.emplace_back(Paragraph{{{command_line(verb, Changed(filters, changes), words),
                                   pmukit::internal::Phrase::Style::kCode}},
                                 Paragraph::Kind::kCommand});
  }

  const Analysis& analysis;
  PageText text;
  size_t top;
  SourceFiles* sources = nullptr;
  size_t jobs = 1;
  CommandLine command_line = {};
  Choice::Values filters = {};  // Those of the analysis that a served page could choose.
  const Served* served = nullptr;
};

// The ids at which a served page shows the function and the type that are chosen.
inline constexpr char kIdOfChosenCode[] = "chosen-code";
inline constexpr char kIdOfChosenLayout[] = "chosen-layout";

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_PAGE_INPUT_H_
