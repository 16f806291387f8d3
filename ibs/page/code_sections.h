#ifndef PMUKIT_IBS_PAGE_CODE_SECTIONS_H_
#define PMUKIT_IBS_PAGE_CODE_SECTIONS_H_

#include <cstddef>
#include <mutex>
#include <span>
#include <vector>

#include "pmukit/common/document/document.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/page/call_tree.h"
#include "pmukit/ibs/page/page_input.h"

// The parts of a page that lead from a level to its functions, and from those to lines and members.
namespace pmukit::ibs::internal {

// What a served page asks besides kListingQueries, for the callers of a function that is chosen.
inline constexpr Query kCallersQuery = {
    .view = View::kSamples, .by = Key::kSymbol, .callers = true};

// Those that get a listing in a file, and on a served page. `whole` is as in Served.
std::vector<const Function*> FunctionsOfFile(const Analysis& analysis);
std::vector<const Function*> FunctionsOfServed(const Analysis& analysis, const Analysis& whole,
                                               const Choice& choice);

// For each level, the functions that it served most.
pmukit::internal::Section LevelSections(const PageInput& input);

// The annotated code of some functions. It is empty unless there are kListingQueries.
class CodeSection {
 public:
  CodeSection(const PageInput& input, std::span<const Function* const> listed);

  // Call Read for each number below this, on any threads, before Make.
  size_t size() const { return samples_.size(); }
  void Read(size_t number);

  pmukit::internal::Section Make(const CallTree& tree) const;

 private:
  pmukit::internal::Section SectionOf(size_t number, const CallTree& tree) const;
  void AddCallers(const Function& function, const CallTree& tree,
                  std::vector<pmukit::internal::Part>& parts) const;

  const PageInput& input_;
  const Analysis& code_;
  std::vector<FunctionSamples> samples_;
  std::vector<AnnotatedFunction> functions_;
  std::mutex turn_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_PAGE_CODE_SECTIONS_H_
