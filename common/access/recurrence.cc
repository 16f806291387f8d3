#include "pmukit/common/access/recurrence.h"

#include <cstdlib>
#include <utility>

#include "absl/container/flat_hash_map.h"

namespace pmukit::internal {
namespace {

using Kind = Recipe::Kind;
using Way = std::optional<Recurrence>;

constexpr int kDeepest = 128;
constexpr int64_t kLargestStep = int64_t{1} << 40;

// Follows a value backwards, until it meets the one that is carried.
class Tracer {
 public:
  Tracer(Recipes& recipes, uint32_t carried) : recipes_(recipes), carried_(carried) {}

  Way OfChoice(const Recipe& recipe) {
    Way all;
    for (const Recipe::Part& part : recipe.parts) {
      Way one = From(part.term);
      if (!one) continue;
      if (!all) {
        all = std::move(one);
        continue;
      }
      const bool both_link = !all->links.empty() && !one->links.empty();
      all->forks |= both_link && all->last_link != one->last_link;
      if (all->links.empty()) all->last_link = one->last_link;
      if (std::abs(one->step) > std::abs(all->step)) all->step = one->step;
      if (!all->addend) all->addend = one->addend;
      Join(*all, *one);
    }
    return all;
  }

 private:
  static void Join(Recurrence& all, const Recurrence& one) {
    all.is_linear &= one.is_linear;
    all.halves |= one.halves;
    all.calls |= one.calls;
    all.forks |= one.forks;
    all.links.insert(one.links.begin(), one.links.end());
  }

  Way From(Term term) {
    Way way = From(term.root);
    if (!way) return way;
    way->step += term.offset;
    way->last_link += term.offset;
    return way;
  }

  Way From(uint32_t root) {
    if (root == carried_) return Recurrence();
    if (depth_ == kDeepest) return {};
    if (const auto [known, is_new] = ways_.try_emplace(root); !is_new) return known->second;
    ++depth_;
    Way way = Through(recipes_.Of(root));
    --depth_;
    return ways_[root] = std::move(way);
  }

  Way Through(const Recipe& recipe) {
    switch (recipe.kind) {
      case Kind::kChoice:
      case Kind::kCarried:
        return OfChoice(recipe);
      case Kind::kLinear:
        return OfSum(recipe);
      default:
        break;
    }
    Way all;
    for (const Recipe::Part& part : recipe.parts) {
      if (const Way one = From(part.term)) Join(all ? *all : all.emplace(*one), *one);
    }
    if (!all) return all;
    all->halves |= recipe.halves;
    all->calls |= recipe.kind == Kind::kCall;
    if (recipe.kind == Kind::kLoad) {
      // A pointer with an index added to it, as in `node->children[key]`.
      all->forks |= all->is_linear && all->addend && Varies(all->addend->term.root);
      all->links.insert(recipe.instruction);
      all->addend.reset();
    }
    all->is_linear &= recipe.kind == Kind::kLoad || recipe.kind == Kind::kCall;
    return all;
  }

  Way OfSum(const Recipe& recipe) {
    Way all;
    int64_t constant = 0;
    std::optional<Recipe::Part> addend;
    for (const Recipe::Part& part : recipe.parts) {
      Way one = From(part.term);
      if (!one) {
        constant += part.term.offset * part.factor;
        if (part.term.root != Term::kZero) addend = {{part.term.root, 0}, part.factor};
        continue;
      }
      one->is_linear &= part.factor == 1 && !all;
      one->halves |= part.factor == 2 && one->links.empty();
      if (!all) {
        all = std::move(one);
      } else if (all->links.empty() != one->links.empty()) {
        // It goes on by a length that it has read, as in `p += p->size`, and so stays in order.
        all = {.is_linear = false};
      } else {
        Join(*all, *one);
      }
    }
    if (!all) return all;
    all->step += constant;
    all->is_linear &= std::abs(all->step) < kLargestStep;
    if (addend) all->addend = addend;
    return all;
  }

  bool Varies(uint32_t root) {
    const Recipe& recipe = recipes_.Of(root);
    return recipe.kind == Kind::kLinear && recipe.parts.size() == 1
               ? recipes_.Of(recipe.parts.front().term.root).kind != Kind::kFixed
               : recipe.kind != Kind::kFixed;
  }

  Recipes& recipes_;
  const uint32_t carried_;
  absl::flat_hash_map<uint32_t, Way> ways_;
  int depth_ = 0;
};

}  // namespace

std::optional<Recurrence> RecurrenceOf(Recipes& recipes, uint32_t root) {
  return Tracer(recipes, root).OfChoice(recipes.Of(root));
}

}  // namespace pmukit::internal
