#include "pmukit/common/access/go_runtime.h"

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "pmukit/common/binary/type_pool.h"

namespace pmukit::internal {
namespace {

bool StartsWithAny(std::string_view name, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts, [&](std::string_view one) { return name.starts_with(one); });
}

const DataType* NewType(DataType type) {
  type.fingerprint = FingerprintOf(type);
  return new DataType(std::move(type));
}

}  // namespace

GoRuntimeCalls::GoRuntimeCalls(const FlowGraph& graph, const ValueFlow& flow,
                               const LoadedImage& image, DataInfo& info)
    : graph_(graph), flow_(flow), image_(image), info_(info) {
  constexpr size_t kMostIterations = 256;
  for (uint32_t i = 0; i < graph.instructions().size() && iterations_.size() < kMostIterations;
       ++i) {
    if (StartsWithAny(CalleeOf(i), {"runtime.mapiterinit", "runtime.mapIterStart"}))
      iterations_.push_back(i);
  }
}

std::string_view GoRuntimeCalls::CalleeOf(uint32_t call) const {
  const Instruction& one = graph_.instructions()[call];
  return one.operation == Instruction::Operation::kCall &&
                 one.target.kind == Instruction::Operand::Kind::kConstant
             ? image_.go_table().NameAt(one.target.constant)
             : "";
}

const DataType* GoRuntimeCalls::TypePassedTo(uint32_t call, DataInfo::GoPart part) const {
  const Term descriptor = flow_.At(call).registers[kRax];
  if (descriptor.root != Term::kImage) return nullptr;
  const DataType* const type =
      info_.GoTypeAt(descriptor.offset, image_.go_table().types_start(), part);
  return type->kind != DataType::Kind::kUnknown ? type : nullptr;
}

const DataType* GoRuntimeCalls::PointeeOfResult(uint32_t call) const {
  const std::string_view name = CalleeOf(call);
  if (StartsWithAny(name, {"runtime.mapaccess", "runtime.mapassign"}))
    return TypePassedTo(call, DataInfo::GoPart::kValue);
  return StartsWithAny(name, {"runtime.newobject", "runtime.makeslice"})
             ? TypePassedTo(call, DataInfo::GoPart::kWhole)
             : nullptr;
}

// The iterator is the third argument, and starts with pointers to the key and the value.
const DataType* GoRuntimeCalls::PointeeOfLoad(uint32_t load) const {
  const Term address = flow_.At(load).address;
  for (auto call = iterations_.rbegin(); call != iterations_.rend(); ++call) {
    const Term iterator = flow_.At(*call).registers[kRcx];
    const int64_t offset = int64_t{address.offset} - iterator.offset;
    if (address.root == iterator.root && (offset == 0 || offset == 8) &&
        graph_.Dominates(*call, load)) {
      return TypePassedTo(*call, offset == 0 ? DataInfo::GoPart::kKey : DataInfo::GoPart::kValue);
    }
  }
  return nullptr;
}

void TypeRawAccess(const LoadedImage& image, uint64_t address, Access& access) {
  static const DataType* const kWord =
      NewType({.kind = DataType::Kind::kInteger, .name = "uintptr", .size = 8, .alignment = 8});
  static const DataType* const kEntries = NewType({.name = "(map entries)"});
  const std::string_view function = image.go_table().NameAt(address);
  // The collector reads any object as words, as in `*(*uintptr)(unsafe.Pointer(b + i))`.
  if (StartsWithAny(function, {"runtime.scanobject", "runtime.scanObject", "runtime.scanblock",
                               "runtime.greyobject", "internal/runtime/gc/scan."})) {
    access.type = kWord;
    access.array = "(scanned objects)";
  } else if (StartsWithAny(function,
                           {"runtime.map", "runtime.evacuate", "internal/runtime/maps."})) {
    access.type = kEntries;
    access.member.is_indexed = true;
  } else {
    return;
  }
  access.attribution = Attribution::kTyped;
}

}  // namespace pmukit::internal
