#ifndef PMUKIT_IBS_VIEW_VIEWER_H_
#define PMUKIT_IBS_VIEW_VIEWER_H_

#include <cstddef>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/http/local_server.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/page/call_tree.h"
#include "pmukit/ibs/page/page.h"
#include "pmukit/ibs/page/page_input.h"
#include "pmukit/ibs/tally/kept_captures.h"

namespace pmukit::ibs::internal {

// Answers the requests of a served page, from captures that it reads once.
class Viewer {
 public:
  struct Options {
    Selection selection;
    // If the captures tell nothing of data, that is found only once a type is chosen.
    PageReach reach = {};
    size_t top = 0;
    const SourceFiles* sources = nullptr;
    Choice::Values given = {};  // The filters that are chosen at first.
    // Reads choices as the commands read their options, and adds the filters that stay.
    std::function<absl::StatusOr<Filter>(const Choice::Values&)> filter_of = {};
    CommandLine command_line = {};
  };

  explicit Viewer(Options options);

  // It must be opened with ReaderOptions::sort_samples.
  absl::Status Add(Capture capture);
  // After the last Add: gives the analysis of all that can be chosen.
  absl::StatusOr<const Analysis*> Prepare();
  // Before the first Answer. Its title names just the captures.
  void SetText(PageText text) { text_ = std::move(text); }

  // Any thread may call it, and they take turns.
  pmukit::internal::HttpResponse Answer(const pmukit::internal::HttpRequest& request);

 private:
  // The samples that pass some filters.
  struct Narrowed {
    Choice::Values filters;
    Analysis analysis;
    std::optional<CallTree> tree = {};  // Once it has been searched.
  };

  // It also finds the data that the choice needs.
  absl::StatusOr<Choice> Parse(const Choice::Values& query);
  absl::Status FindData();
  PageReach ReachFor(const Choice::Values& filters) const;
  absl::StatusOr<Analysis> Analyse(std::span<const Query> queries, const Choice::Values& filters);
  absl::StatusOr<Narrowed*> NarrowTo(const Choice::Values& filters);
  absl::StatusOr<Analysis> CodeOf(const std::vector<const Function*>& listed,
                                  const Choice::Values& filters);
  absl::StatusOr<std::string> MakePage(const Choice& choice);
  absl::StatusOr<std::string> Page(const Choice::Values& query);
  absl::StatusOr<std::string> Search(Choice::Values query);

  const Options options_;
  PageText text_;
  std::mutex turn_;
  std::unique_ptr<KeptCaptures> captures_;
  std::vector<Capture> unread_;  // The same, until their data has been found.
  std::unique_ptr<Narrowed> whole_;
  std::unique_ptr<Narrowed> last_;
  std::optional<Aliases> aliases_;
  // The latest last, each after its link. They answer Undo and the browser's Back.
  std::deque<std::pair<std::string, std::string>> pages_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_VIEW_VIEWER_H_
