#ifndef PMUKIT_CELL_DESCRIBE_H_
#define PMUKIT_CELL_DESCRIBE_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/cell/group.h"
#include "pmukit/cell/run.h"

// Words for what the packer decides.
namespace pmukit::cell {

// `events` and `width` are those that were refused.
absl::Status ToStatus(const Refusal& refusal, std::span<const Event> events, Width width);

// Something in a run that the public sources do not settle. Show these to the user.
struct Caveat {
  std::string_view id;  // As in docs/cell.md.
  std::string_view message;
};

std::vector<Caveat> CaveatsOf(const Run& run);

// Such as "supervisor".
std::string_view NameOf(CountMode mode);

namespace internal {

// Such as "Branch_Commit (2100)".
std::string NameAndNumber(uint32_t signal);

// Such as "word 0 or 2".
std::string DescribeWords(const Group& group);

}  // namespace internal
}  // namespace pmukit::cell

#endif  // PMUKIT_CELL_DESCRIBE_H_
