#ifndef PMUKIT_COMMON_ACCESS_MODULE_DATA_H_
#define PMUKIT_COMMON_ACCESS_MODULE_DATA_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/common/access/binary_data.h"
#include "pmukit/common/access/flow_graph.h"
#include "pmukit/common/access/function_accesses.h"
#include "pmukit/common/base/load_cache.h"
#include "pmukit/common/binary/module.h"

namespace pmukit::internal {

// What a module tells of data. It analyses a function when one of its instructions is first asked
// for, and several functions at once if several threads ask.
class ModuleData final : public BinaryData {
 public:
  // `module` must outlive it. `warn` gets each cause of missing types, as a clause, and may get one
  // many times.
  ModuleData(Module& module, std::function<void(const absl::Status&)> warn)
      : module_(module), warn_(std::move(warn)) {}

  Access AccessAt(uint64_t offset) override;
  Waiter WaiterAt(uint64_t offset) override;
  Call CallAt(uint64_t offset) override;
  std::optional<uint8_t> PointerAt(uint64_t offset, const Routine& routine) override;
  Access PassedAt(uint64_t offset) override;
  std::vector<std::vector<Course>> CoursesAt(std::span<const uint64_t> offsets,
                                             std::span<const uint64_t> callers) override;
  Image image() override;
  Global GlobalAt(uint64_t address, std::optional<uint64_t> used_at) override;
  std::vector<const DataType*> TypesNamed(std::string_view name) override;

 private:
  void WarnOfDamage();
  std::shared_ptr<const FunctionAccesses> AccessesIn(const DataInfo::Function& function);
  // Of the function around that offset, which lies at `address`.
  std::shared_ptr<const FlowGraph> GraphAt(uint64_t offset, uint64_t address);
  std::vector<std::vector<Course>> FollowCourses(std::span<const uint64_t> offsets,
                                                 std::span<const uint64_t> callers);
  // Why no function of the DWARF serves this code. None if that is not for lack of DWARF.
  std::optional<Lack> LackAt(uint64_t address);

  Module& module_;
  const std::function<void(const absl::Status&)> warn_;
  LoadCache<const void*, std::shared_ptr<const FunctionAccesses>> functions_{SIZE_MAX};
  LoadCache<uint64_t, std::shared_ptr<const FlowGraph>> graphs_{2048};  // By their offsets.
  // A served page asks again at each click. They are kept by the whole question, as the accesses of
  // a function share one bound on the work.
  LoadCache<std::pair<std::vector<uint64_t>, std::vector<uint64_t>>,
            std::vector<std::vector<Course>>>
      courses_{8};
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_MODULE_DATA_H_
