#ifndef PMUKIT_IBS_GENERATION_H_
#define PMUKIT_IBS_GENERATION_H_

#include <cstdint>

namespace pmukit::ibs {

// The CPUs whose IBS differs, oldest first. Families and models are in hex. A later release may
// renumber these, so store their names.
enum class Generation : uint8_t {
  kFam10h,
  kFam12h,
  kFam14h,
  kFam15h,
  kFam15hModel10h,
  kFam16h,
  kFam15hModel30h,
  kFam15hModel60h,
  kZen,
  kZen2,
  kZen3,  // Models 00-0F, which have errata 1197, 1238, 1293 and 1347.
  kZen3Ryzen,
  kZen4,
  kZen5,
  kZen6,
};

// The two halves of IBS. One follows a micro-op, the other an instruction fetch.
enum class Pmu : uint8_t { kOp, kFetch };

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_GENERATION_H_
