#ifndef PMUKIT_COMMON_ACCESS_RECURRENCE_H_
#define PMUKIT_COMMON_ACCESS_RECURRENCE_H_

#include <cstdint>
#include <optional>
#include <set>

#include "pmukit/common/access/recipes.h"

namespace pmukit::internal {

// How a value that a loop carries is made from what it was one round before.
struct Recurrence {
  // If it is only added to: the constant, and any value that is added too, which may be fixed.
  bool is_linear = true;
  int64_t step = 0;
  std::optional<Recipe::Part> addend = {};

  bool halves = false;            // Or doubles.
  std::set<uint32_t> links = {};  // The loads on the way.
  bool calls = false;             // As in `node = Next(node)`.
  bool forks = false;
  int64_t last_link = 0;  // It tells apart ways that end in different members.
};

// `root` has a recipe of the kind kCarried. There is none if it does not depend on itself.
std::optional<Recurrence> RecurrenceOf(Recipes& recipes, uint32_t root);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_RECURRENCE_H_
