#ifndef PMUKIT_COMMON_ACCESS_ARRAY_FINDER_H_
#define PMUKIT_COMMON_ACCESS_ARRAY_FINDER_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/inlined_vector.h"
#include "pmukit/common/access/claims.h"
#include "pmukit/common/access/pointer_holders.h"
#include "pmukit/common/access/pointer_path.h"

namespace pmukit::internal {

// Follows an address backwards, through sums and loops, to the member or variable that its pointer
// came from.
class ArrayFinder {
 public:
  struct Found {
    std::string name = {};  // Empty if it is not known.
    bool is_array = false;  // This access shows that the pointer leads to more than one object.
  };

  // All must outlive it.
  ArrayFinder(const FlowGraph& graph, ValueFlow& flow, const PointerHolders& holders,
              Claims& claims, const FunctionInfo& function, std::span<const HeldValue> held,
              const LoadedImage& image, DataInfo& info);

  // Of an address that leads to `finding`.
  Found At(Term address, const Finding& finding);

 private:
  // Where a root's values come from.
  struct Source {
    enum class Kind : uint8_t { kUnset, kNumber, kPointer, kMixed };

    bool is_named() const { return kind == Kind::kPointer && name < kUnnamed; }
    friend bool operator==(const Source&, const Source&) = default;

    Kind kind = Kind::kUnset;
    uint32_t name = 0;                  // In `names_`, or else kUnnamed plus a root.
    const DataType* pointee = nullptr;  // Null if it may be anything.
    bool is_array = false;              // By its wrapper.
    bool is_indexed = false;
    uint64_t step = 0;  // The longest of its indexes and loops.
  };
  static constexpr uint32_t kUnnamed = 1U << 31;

  // The roots of a sum, each with its sign, or with 0 if it can only be an index.
  using Addends = absl::InlinedVector<std::pair<uint32_t, int>, 4>;
  // A root that is made of others.
  struct Node {
    uint32_t root;
    Addends addends = {};
    std::vector<ValueFlow::Input> inputs = {};
    bool is_fixed = false;
  };

  Source SourceOf(uint32_t root);
  std::vector<Node> UnsolvedBehind(uint32_t root);
  void AddAddends(uint32_t root, int sign, int depth, Addends& addends);
  bool Sweep(std::span<const Node> nodes);
  Source OfSum(const Node& node);
  Source OfChoice(const Node& node);
  Source OfLeaf(uint32_t root);

  // These give an unset Source if they find no name.
  Source ByHolder(uint32_t root);
  Source ByVariable(uint32_t root, bool may_be_inlined);
  Source ByMove(uint32_t instruction);
  Source ByAccessor(uint32_t call, const DataInfo::Method& method);
  Source InObject(Term address, const Pointer& object, bool is_member_indexed);
  Source Named(const std::string& name, const DataType* pointee, Wrapper wrapper);

  std::optional<Finding> Find(Term address, uint32_t instruction, const Use& use);
  std::string NameOfVariable(uint32_t number);
  bool ShowsArray(const Source& source, const DataType& type, bool is_member_indexed) const;

  const FlowGraph& graph_;
  ValueFlow& flow_;
  const PointerHolders& holders_;
  Claims& claims_;
  const FunctionInfo& function_;
  const LoadedImage& image_;
  DataInfo& info_;
  absl::flat_hash_map<uint32_t, std::vector<const HeldValue*>> held_;  // By root.
  absl::flat_hash_map<uint32_t, Source> sources_;                      // Likewise.
  std::vector<std::string> names_;
  absl::flat_hash_map<std::string, uint32_t> numbers_of_names_;
  int depth_ = 0;
  size_t work_ = 0;
  const size_t most_work_ = (1 << 16) + (256 * graph_.instructions().size());
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_ACCESS_ARRAY_FINDER_H_
