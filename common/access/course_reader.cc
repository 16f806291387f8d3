#include "pmukit/common/access/course_reader.h"

#include <algorithm>
#include <cstdlib>
#include <vector>

namespace pmukit::internal {
namespace {

using Kind = Course::Kind;
using Motion = CourseReader::Motion;

constexpr int kDeepest = 128;
constexpr int kLongestLeadIn = 5;
constexpr int64_t kLargestStep = int64_t{1} << 31;

Motion Plain(Kind kind) { return {{kind}}; }

// The one that says more of what is waited for.
Motion Stronger(Motion a, Motion b) {
  const auto rank = [](const Motion& one) { return std::pair(one.kind, one.feeders.size()); };
  return rank(b) > rank(a) ? std::move(b) : std::move(a);
}

// What is loaded from a node and then computed with is an index, as in `table[node->key]`.
Motion AsNumber(Motion motion) {
  motion.is_pointer = false;
  if (motion.kind == Kind::kLinks && !motion.feeders.empty()) {
    motion.kind = Kind::kLookup;
    motion.chain = {};
  }
  return motion;
}

Motion Times(Motion motion, int64_t factor) {
  if (factor == 1) return motion;
  if (motion.step) *motion.step *= factor;
  if (motion.unknown_step) motion.unknown_step->factor *= factor;
  if (std::abs(motion.step.value_or(0)) > kLargestStep ||
      (motion.unknown_step && std::abs(motion.unknown_step->factor) > kLargestStep)) {
    return Plain(Kind::kComputed);
  }
  return AsNumber(std::move(motion));
}

// The scaled index in an address, if it has one.
std::optional<uint32_t> IndexIn(Recipes& recipes, uint32_t root, int depth = 0) {
  const Recipe& recipe = recipes.Of(root);
  if (recipe.kind != Recipe::Kind::kLinear || depth == 3) return std::nullopt;
  for (const Recipe::Part& part : recipe.parts) {
    if (part.factor > 1) return part.term.root;
    if (const auto index = IndexIn(recipes, part.term.root, depth + 1)) return index;
  }
  return std::nullopt;
}

bool IsHash(Recipes& recipes, uint32_t root, int depth = 0) {
  const Recipe& recipe = recipes.Of(root);
  if (recipe.kind == Recipe::Kind::kMix || recipe.kind == Recipe::Kind::kCall) return true;
  return recipe.kind == Recipe::Kind::kLinear && depth < 4 &&
         std::ranges::any_of(
             recipe.parts,
             [&](const Recipe::Part& part) { return IsHash(recipes, part.term.root, depth + 1); });
}

}  // namespace

Motion CourseReader::Of(uint32_t root) {
  if (depth_ >= kDeepest || !function_.TakeStep()) return Plain(Kind::kComputed);
  if (const auto [known, is_new] = motions_.try_emplace(root); !is_new) return known->second;
  ++depth_;
  Motion motion = Read(root);
  --depth_;
  return motions_[root] = std::move(motion);
}

Motion CourseReader::Read(uint32_t root) {
  const Recipe& recipe = recipes_.Of(root);
  switch (recipe.kind) {
    case Recipe::Kind::kFixed:
      return {};
    case Recipe::Kind::kArgument:
      return {arguments_ ? arguments_(recipe.gpr) : Course{Kind::kPassed}};
    case Recipe::Kind::kLinear:
      return OfSum(recipe);
    case Recipe::Kind::kProduct:
      return OfProduct(recipe);
    case Recipe::Kind::kLoad:
      return OfLoad(recipe);
    case Recipe::Kind::kMix:
      return OfMix(recipe);
    case Recipe::Kind::kCall:
      return Plain(Kind::kComputed);
    case Recipe::Kind::kChoice:
      return OfChoice(root, recipe);
    case Recipe::Kind::kCarried:
      return OfCarried(root, recipe);
  }
  return {};
}

Motion CourseReader::OfSum(const Recipe& recipe) {
  Motion sum;
  for (const Recipe::Part& part : recipe.parts) {
    Motion one = Times(Of(part.term.root), part.factor);
    if (sum.kind != Kind::kSteps || one.kind != Kind::kSteps) {
      sum = Stronger(std::move(sum), std::move(one));
    } else if (sum.step && one.step) {
      *sum.step += *one.step;
    } else if (sum.step) {
      sum = std::move(one);
    }
  }
  return sum.step == 0 ? Motion() : sum;
}

// As in `row * width`.
Motion CourseReader::OfProduct(const Recipe& recipe) {
  for (const size_t i : {0, 1}) {
    const Motion counter = Of(recipe.parts[i].term.root);
    const Term other = recipe.parts[1 - i].term;
    if (counter.kind != Kind::kSteps || Of(other.root).kind != Kind::kFixed) continue;
    Motion product = Plain(Kind::kSteps);
    if (counter.step) product.unknown_step = {other, *counter.step};
    return product;
  }
  return OfMix(recipe);
}

Motion CourseReader::OfLoad(const Recipe& recipe) {
  const Motion address = Of(recipe.parts.front().term.root);
  if (address.kind == Kind::kFixed) return {};
  const uint64_t load = function_.OffsetOf(recipe.instruction);
  Motion motion = Plain(
      address.kind == Kind::kLinks || address.kind == Kind::kPassed ? address.kind : Kind::kLookup);
  motion.chain = address.chain;
  motion.feeders = address.feeders;
  motion.feeder_steps = address.feeder_steps || address.kind == Kind::kSteps;
  motion.is_mixed = address.is_mixed;
  motion.feeders.push_back(load);
  motion.is_pointer = function_.graph().instructions()[recipe.instruction].memory.bytes == 8;
  if (std::ranges::count(motion.chain.links, load) != 0) motion.feeders.clear();
  return motion.is_pointer || motion.feeders.empty() ? motion : AsNumber(std::move(motion));
}

Motion CourseReader::OfMix(const Recipe& recipe) {
  Motion all;
  for (const Recipe::Part& part : recipe.parts) {
    all = Stronger(std::move(all), AsNumber(Of(part.term.root)));
  }
  all.is_mixed = true;
  return all.kind == Kind::kSteps ? Plain(Kind::kComputed) : all;
}

Motion CourseReader::OfChoice(uint32_t root, const Recipe& recipe) {
  Motion all;
  if (recipe.inner == nullptr) {
    for (const Recipe::Part& part : recipe.parts)
      all = Stronger(std::move(all), Of(part.term.root));
    return all;
  }
  // What a search has found is waited for as its other nodes are.
  if (!function_.IsIn(instruction_, *recipe.inner)) {
    CourseReader inside(function_, instruction_, recipe.inner);
    inside.depth_ = depth_;
    all = inside.Of(root);
    if (all.kind >= Kind::kSearch) return all;
    all = {};
  }
  for (const Term start : recipe.starts) all = Stronger(std::move(all), Of(start.root));
  return all;
}

Motion CourseReader::OfCarried(uint32_t root, const Recipe& recipe) {
  const std::optional<Recurrence> recurrence = RecurrenceOf(recipes_, root);
  if (!recurrence) return OfChoice(root, recipe);
  if (!recurrence->links.empty() || (recurrence->calls && recurrence->is_linear)) {
    return OfChain(recipe, *recurrence);
  }
  if (recurrence->halves) return Plain(Kind::kSearch);
  motions_[root] = Plain(Kind::kComputed);
  const Kind added = recurrence->addend ? Of(recurrence->addend->term.root).kind : Kind::kFixed;
  if (!recurrence->is_linear || added != Kind::kFixed) {
    const bool searches = added == Kind::kSearch || OfChoice(root, recipe).kind == Kind::kSearch;
    return Plain(searches ? Kind::kSearch : Kind::kComputed);
  }
  if (!recurrence->addend && recurrence->step == 0) return {};
  Motion steps = Plain(Kind::kSteps);
  steps.unknown_step = recurrence->addend;
  if (!recurrence->addend) steps.step = recurrence->step;
  return steps;
}

Motion CourseReader::OfChain(const Recipe& recipe, const Recurrence& recurrence) {
  Motion motion = Plain(Kind::kLinks);
  Course::Chain& chain = motion.chain;
  for (const uint32_t link : recurrence.links) chain.links.push_back(function_.OffsetOf(link));
  chain.forks = recurrence.forks;
  chain.may_stop_early = loop_->exits > 1;
  chain.only_walks = !recurrence.calls;
  const std::span<const Instruction> code = function_.graph().instructions();
  for (uint32_t i = 0; i < code.size(); ++i) {
    const bool touches_data = code[i].memory.is_accessed() && !recurrence.links.contains(i) &&
                              !function_.values().IsFrame(function_.values().At(i).address.root);
    if (function_.IsIn(i, *loop_) && (touches_data || code[i].uses_stack)) chain.only_walks = false;
  }
  if (!recipe.starts.empty()) FindStart(recipe.starts.front(), chain);
  return motion;
}

void CourseReader::FindStart(Term start, Course::Chain& chain) {
  Recipes& all = function_.RecipesIn(nullptr);
  std::vector<uint64_t> loads;
  uint32_t root = start.root;
  for (int steps = 0; steps < kLongestLeadIn; ++steps) {
    if (const std::optional<uint32_t> index = IndexIn(all, root)) {
      chain.starts_in_table = chain.may_stop_early || IsHash(all, *index);
      chain.lead_in = std::move(loads);
      return;
    }
    const Recipe& recipe = all.Of(root);
    const bool is_copy = recipe.kind == Recipe::Kind::kLinear && recipe.parts.size() == 1;
    if (recipe.kind != Recipe::Kind::kLoad && !is_copy) return;
    if (!is_copy) loads.push_back(function_.OffsetOf(recipe.instruction));
    root = recipe.parts.front().term.root;
  }
}

std::optional<Course> CourseReader::ChainFrom(uint32_t root) {
  Terms& terms = function_.values().terms();
  if (terms[root].kind != Root::Kind::kLoaded) return std::nullopt;
  for (uint32_t other = 0; other < terms.size(); ++other) {
    if (terms[other].kind != Root::Kind::kMerge) continue;
    const Recipe& recipe = function_.RecipesIn(nullptr).Of(other);
    if (recipe.inner == nullptr || function_.IsIn(instruction_, *recipe.inner) ||
        std::ranges::count(recipe.starts, root, &Term::root) == 0) {
      continue;
    }
    const Motion motion = CourseReader(function_, instruction_, recipe.inner).Of(other);
    if (motion.kind == Kind::kLinks) return Course(motion);
  }
  return std::nullopt;
}

}  // namespace pmukit::internal
