#ifndef PMUKIT_COMMON_ACCESS_COURSE_READER_H_
#define PMUKIT_COMMON_ACCESS_COURSE_READER_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/access/course.h"
#include "pmukit/common/access/function_flow.h"
#include "pmukit/common/access/recurrence.h"

namespace pmukit::internal {

// Tells how the values at one instruction change with the rounds of one loop around it. Of a loop
// further in, it takes the first round.
class CourseReader {
 public:
  // A Course, with what only the function itself can make sense of.
  struct Motion : Course {
    std::optional<Recipe::Part> unknown_step = {};
  };

  // What a register holds when the function starts.
  using Arguments = std::function<Course(Gpr)>;

  // Without a `loop`, the rounds are the calls of the function.
  CourseReader(FunctionFlow& function, uint32_t instruction, const Loop* loop,
               Arguments arguments = {})
      : function_(function),
        recipes_(function.RecipesIn(loop)),
        instruction_(instruction),
        loop_(loop),
        arguments_(std::move(arguments)) {}

  Motion Of(uint32_t root);

  // The chain whose first node this value points to, if a loop that comes later walks one.
  std::optional<Course> ChainFrom(uint32_t root);

 private:
  Motion Read(uint32_t root);
  Motion OfSum(const Recipe& recipe);
  Motion OfProduct(const Recipe& recipe);
  Motion OfLoad(const Recipe& recipe);
  Motion OfMix(const Recipe& recipe);
  Motion OfChoice(uint32_t root, const Recipe& recipe);
  Motion OfCarried(uint32_t root, const Recipe& recipe);
  Motion OfChain(const Recipe& recipe, const Recurrence& recurrence);
  void FindStart(Term start, Course::Chain& chain);

  FunctionFlow& function_;
  Recipes& recipes_;
  const uint32_t instruction_;
  const Loop* const loop_;
  const Arguments arguments_;
  absl::flat_hash_map<uint32_t, Motion> motions_;
  int depth_ = 0;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_COURSE_READER_H_
