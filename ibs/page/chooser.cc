#include "pmukit/ibs/page/chooser.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "pmukit/common/document/grid.h"
#include "pmukit/common/document/row_builder.h"
#include "pmukit/common/text/short_name.h"
#include "pmukit/ibs/page/chooser.css.h"
#include "pmukit/ibs/page/chooser.html.h"
#include "pmukit/ibs/page/chooser.js.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Paragraph;

constexpr size_t kMostThreads = 2000;

std::string InWords(const std::string& option, const std::string& value) {
  const std::vector<std::string> ends = absl::StrSplit(value, ',');
  if (option == "time" && ends.size() == 2 && !ends[0].empty() && !ends[1].empty()) {
    return absl::StrCat(ends[0], " to ", ends[1], " s");
  }
  if (option == "tid" || option == "level") return absl::StrReplaceAll(value, {{",", ", "}});
  const std::string name = NameIn(value).value_or(value);
  return pmukit::internal::ShortName(option == "allocation" ? name.substr(name.rfind('/') + 1)
                                                            : name);
}

// A thread that changed its name is one, under the name that it had for longest.
void AddThreads(const Analysis& whole, pmukit::internal::Widget& widget) {
  const ViewResult& result = *ResultOf(whole, {View::kSamples, Key::kThread});
  std::map<int32_t, size_t> numbers;
  std::vector<std::pair<double, const Thread*>> threads;
  for (const Group* const group : result.Top(SIZE_MAX)) {
    if (group->thread->tid < 0) continue;
    const auto [number, is_new] = numbers.try_emplace(group->thread->tid, threads.size());
    if (is_new) threads.emplace_back(0, group->thread);
    threads[number->second].first += group->tally.weight();
  }
  std::ranges::stable_sort(threads, std::greater(), [](const auto& one) { return one.first; });
  widget.facts.push_back({"thread_count", "", threads.size()});
  threads.resize(std::min(threads.size(), kMostThreads));
  pmukit::internal::RowBuilder rows("threads");
  for (const auto& [weight, thread] : threads) {
    rows.Next()
        .Add("tid", "", thread->tid)
        .Add("name", "", *thread->name)
        .Add("share", "",
             NumberText(Share(weight, result.total().weight()).value_or(0),
                        pmukit::internal::Column::Style::kPercent));
  }
  widget.tables.push_back(rows.Take());
}

}  // namespace

Paragraph ChoiceButtons(const Choice& choice) {
  Paragraph buttons = {{}, Paragraph::Kind::kChoices};
  Choice::Values none;
  for (const auto& [name, label] : Choice::kFilters) {
    if (choice.Of(name).empty()) continue;
    none[name] = "";
    buttons.phrases.push_back({absl::StrCat("\u2715 ", label, ": ", InWords(name, choice.Of(name))),
                               pmukit::internal::Phrase::Style::kStrong,
                               choice.LinkWith({{name, ""}})});
  }
  if (none.size() > 1)
    buttons.phrases.push_back({.text = "Clear all", .link = choice.LinkWith(none)});
  return buttons;
}

pmukit::internal::Widget Chooser(const Served& served) {
  pmukit::internal::Widget widget = {.name = "chooser",
                                     .html = pmukit::internal::kChooserHtml,
                                     .css = pmukit::internal::kChooserCss,
                                     .script = pmukit::internal::kChooserJs};
  for (const char* const name : {"tid", "symbol", "on-stack", "type"}) {
    widget.facts.push_back({absl::StrCat("chosen.", name), "", served.choice.Of(name)});
  }
  AddThreads(served.whole, widget);
  return widget;
}

}  // namespace pmukit::ibs::internal
