#include "pmukit/ibs/export/folded.h"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/text/text_writer.h"

namespace pmukit::ibs::internal {
namespace {

using Texts = std::span<const std::string* const>;

// From the thread's, which is 0, to the innermost frame's.
uint32_t IdAt(const Stack& stack, size_t depth) {
  return depth == 0 ? IdOf(stack.thread_name) : stack.frames[stack.frames.size() - depth];
}

// Sorts stacks as their lines would sort, without making those: by their first name, then each run
// of equal ones by their second, and so on. Each distinct name of a run is compared as text.
class LineSorter {
 public:
  explicit LineSorter(Texts names) : names_(names) {}

  void Sort(std::span<const Stack*> stacks) {
    runs_ = {{stacks, 0}};
    while (!runs_.empty()) {
      const auto [run, depth] = runs_.back();
      runs_.pop_back();
      Split(run, depth);
    }
  }

 private:
  // A name, and whether a ";" follows it.
  using Token = std::pair<uint32_t, bool>;
  struct Branch {
    size_t text_start;
    size_t text_size;
    size_t number;
  };

  void Split(std::span<const Stack*> run, size_t depth) {
    const auto token_of = [&](const Stack* one) {
      return Token(IdAt(*one, depth), depth < one->frames.size());
    };
    const auto is_like_first = [&](const Stack* one) { return token_of(one) == token_of(run[0]); };
    if (run.size() < 2) return;
    // No two stacks are equal, so these go on.
    while (std::ranges::all_of(run, is_like_first)) ++depth;

    absl::flat_hash_map<Token, size_t> numbers;
    texts_.clear();
    branches_.clear();
    numbered_.clear();
    counts_.clear();
    for (const Stack* const stack : run) {
      const Token token = token_of(stack);
      const auto [entry, is_new] = numbers.try_emplace(token, branches_.size());
      if (is_new) {
        branches_.push_back(
            {texts_.size(), names_[token.first]->size() + token.second, entry->second});
        texts_.append(*names_[token.first]).append(token.second, ';');
        counts_.push_back(0);
      }
      ++counts_[entry->second];
      numbered_.emplace_back(stack, entry->second);
    }
    std::ranges::sort(branches_, {}, [&](const Branch& one) {
      return std::string_view(&texts_[one.text_start], one.text_size);
    });
    size_t start = 0;
    for (const Branch& branch : branches_) {
      const size_t count = std::exchange(counts_[branch.number], start);  // Now its next place.
      if (count > 1) runs_.emplace_back(run.subspan(start, count), depth + 1);
      start += count;
    }
    for (const auto& [stack, number] : numbered_) run[counts_[number]++] = stack;
  }

  const Texts names_;
  std::vector<std::pair<std::span<const Stack*>, size_t>> runs_;  // To sort, from a depth.
  std::string texts_;
  std::vector<Branch> branches_;
  std::vector<std::pair<const Stack*, size_t>> numbered_;
  std::vector<size_t> counts_;
};

}  // namespace

const std::string* FoldedName(const std::string* name, NamePool& names) {
  if (name->find(';') == std::string::npos) return name;
  std::string text = *name;
  std::ranges::replace(text, ';', ':');
  return names.Intern(text);
}

absl::Status WriteFolded(const std::vector<Stack>& stacks,
                         std::span<const std::string* const> names, StackWeight weight,
                         pmukit::internal::WriteBytes write) {
  const auto shown = static_cast<size_t>(weight);
  std::vector<const Stack*> lines;
  for (const Stack& stack : stacks) {
    if (stack.weights[shown] != 0) lines.push_back(&stack);
  }
  LineSorter(names).Sort(lines);
  pmukit::internal::BufferedWriter out(write);
  for (size_t i = 0; i < lines.size() && out.ok(); ++i) {
    if (i + 8 < lines.size()) {
      __builtin_prefetch(lines[i + 8]);
      __builtin_prefetch(lines[i + 4]->frames.data());
      __builtin_prefetch(names[lines[i + 2]->frames.back()]);
    }
    const Stack& stack = *lines[i];
    for (size_t depth = 0; depth <= stack.frames.size(); ++depth) {
      pmukit::internal::TextWriter text = out.Begin(*names[IdAt(stack, depth)]);
      const bool is_last = depth == stack.frames.size();
      text.Char(is_last ? ' ' : ';');
      if (is_last) {
        text.Decimal(static_cast<uint64_t>(stack.weights[shown]));
        text.Char('\n');
      }
      out.End(text);
    }
  }
  return out.Flush();
}

}  // namespace pmukit::ibs::internal
