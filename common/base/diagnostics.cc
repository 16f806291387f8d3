#include "pmukit/common/base/diagnostics.h"

#include <algorithm>
#include <functional>
#include <map>
#include <span>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/substitute.h"

namespace pmukit::internal {
namespace {

constexpr size_t kMostNamed = 5;

// Those that make one message, the heaviest first.
struct Group {
  uint64_t weight = 0;
  std::vector<const Diagnostic*> members;
};

// Such as " (3 samples: it is a folder)".
std::string Aside(const Diagnostic& one, std::string_view detail) {
  if (one.weight == 0 || one.weight == Diagnostic::kAll)
    return detail.empty() ? "" : absl::StrCat(" (", detail, ")");
  return absl::StrCat(" (", one.weight, " ", one.kind.unit, one.weight == 1 ? "" : "s",
                      detail.empty() ? "" : ": ", detail, ")");
}

std::string MessageOf(const Group& group) {
  const size_t count = group.members.size();
  const Diagnostic& first = *group.members.front();
  if (count == 1) return first.Message();
  std::vector<std::string> subjects;
  std::vector<std::string_view> remedies;
  for (const Diagnostic* const one : std::span(group.members).first(std::min(count, kMostNamed))) {
    subjects.push_back(one->subject + Aside(*one, one->detail));
    if (!one->remedy.empty() && std::ranges::count(remedies, one->remedy) == 0)
      remedies.push_back(one->remedy);
  }
  std::string message = absl::StrCat(absl::Substitute(first.kind.of_many, count, group.weight),
                                     ": ", absl::StrJoin(subjects, ", "));
  if (count > kMostNamed) absl::StrAppend(&message, " and ", count - kMostNamed, " more");
  for (const std::string_view remedy : remedies) absl::StrAppend(&message, "; ", remedy);
  return message;
}

}  // namespace

std::string Diagnostic::Message() const {
  return absl::StrCat(absl::Substitute(kind.of_one, subject, detail, weight),
                      absl::StrContains(kind.of_one, "$2") ? "" : Aside(*this, ""),
                      remedy.empty() ? "" : "; ", remedy);
}

void Diagnostics::Add(Diagnostic diagnostic) {
  const auto earlier = all_.extract(diagnostic);
  diagnostic.weight = std::min(
      std::min(diagnostic.weight, Diagnostic::kAll) + (earlier ? earlier.value().weight : 0),
      Diagnostic::kAll);
  all_.insert(std::move(diagnostic));
}

void Diagnostics::Merge(const Diagnostics& other) {
  for (const Diagnostic& one : other.all_) Add(one);
}

std::vector<const Diagnostic*> Diagnostics::HeaviestFirst() const {
  std::vector<const Diagnostic*> all;
  for (const Diagnostic& one : all_) all.push_back(&one);
  std::ranges::stable_sort(all, std::greater(), &Diagnostic::weight);
  return all;
}

std::vector<Diagnostic> Diagnostics::All() const {
  std::vector<Diagnostic> all;
  for (const Diagnostic* const one : HeaviestFirst()) all.push_back(*one);
  return all;
}

std::vector<std::string> Diagnostics::Messages(Severity severity) const {
  std::vector<Group> groups;
  std::map<std::string_view, size_t> numbers;  // By kind.
  for (const Diagnostic* const each : HeaviestFirst()) {
    const Diagnostic& one = *each;
    if (one.kind.severity != severity) continue;
    const size_t number = one.kind.of_many.empty()
                              ? groups.size()
                              : numbers.try_emplace(one.kind.name, groups.size()).first->second;
    if (number == groups.size()) groups.emplace_back();
    groups[number].weight = std::min(groups[number].weight + one.weight, Diagnostic::kAll);
    groups[number].members.push_back(&one);
  }
  std::ranges::stable_sort(groups, std::greater(), &Group::weight);
  std::vector<std::string> messages(groups.size());
  std::ranges::transform(groups, messages.begin(), MessageOf);
  return messages;
}

}  // namespace pmukit::internal
