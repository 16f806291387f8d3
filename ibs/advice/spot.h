#ifndef PMUKIT_IBS_ADVICE_SPOT_H_
#define PMUKIT_IBS_ADVICE_SPOT_H_

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "pmukit/common/access/course.h"
#include "pmukit/ibs/profile/code_uses.h"
#include "pmukit/ibs/profile/view_result.h"
#include "pmukit/ibs/symbols/binary_names.h"
#include "pmukit/ibs/tally/analysis.h"

namespace pmukit::ibs::internal {

using pmukit::internal::Course;

// What the rounds of a loop use of each struct that they come to.
struct StructPart {
  std::vector<const DataType::Member*> members = {};  // By offset.
  uint64_t bytes = 0;
  std::vector<std::string> first_in_line = {};  // For each cache line, the first member in it.
  bool is_copied_whole = false;                 // Before those are read.
};

// An instruction that waited, or a pointer for which a routine did, with what its code and its
// addresses show.
struct Spot {
  // These ask about other instructions of its binary.
  Access AccessAt(uint64_t other) const;
  std::string LineAt(uint64_t other) const;

  // Null unless it touches a struct, class or union.
  const DataType* record() const {
    return data->type != nullptr && data->type->has_members() ? data->type : nullptr;
  }

  uint32_t module = 0;
  uint64_t offset = 0;
  std::shared_ptr<BinaryNames> binary = {};
  const WaitingCode* code = nullptr;      // By the event that ranks.
  const WaitingCode* ibs_code = nullptr;  // Null unless IBS saw it wait.
  double cost = 0;
  const DataSite* data = nullptr;  // Where most of that went.

  Course course = {};                 // In the loop that matters.
  std::optional<Course> outer = {};   // In the next one.
  bool is_in_order = false;           // By its addresses.
  std::optional<uint64_t> step = {};  // In bytes, by its code or its registers.
  StructPart part = {};
  bool is_contended = false;
};

// The waiting of an analysis, by a clock if there is one, and else by IBS.
struct Waiting {
  bool is_by_clock = false;
  double whole = 0;  // What costs are shares of.
  double in_kernel = 0;
  double ops = 0;                 // Without a clock: how many the samples stand for.
  const CodeUses* ibs = nullptr;  // Null without IBS.
  const CodeUses* ranking = nullptr;
  std::vector<Spot> spots = {};  // The costliest first, and not the very slightest.
};

// Its first result whose query NeedsCodeUses, or null.
const ViewResult* MemoryViewOf(const Analysis& analysis);

// Reads the code for an analysis's Waiting once that is needed. Any thread may ask.
class LazyWaiting {
 public:
  // The analysis must outlive it.
  explicit LazyWaiting(const Analysis& analysis) : analysis_(analysis) {}

  const Analysis& analysis() const { return analysis_; }
  const Waiting& Get();

 private:
  const Analysis& analysis_;
  std::mutex mutex_;
  std::optional<Waiting> waiting_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ADVICE_SPOT_H_
