#include "pmukit/common/access/calling_convention.h"

#include <algorithm>
#include <iterator>
#include <string_view>

namespace pmukit::internal {
namespace {

using Kind = DataType::Kind;

constexpr Gpr kSystemVArguments[] = {kRdi, kRsi, kRdx, kRcx, kR8, kR9};
constexpr Gpr kSystemVResults[] = {kRax, kRdx};
constexpr Gpr kGoRegisters[] = {kRax, kRbx, kRcx, kRdi, kRsi, kR8, kR9, kR10, kR11};
constexpr size_t kGoFloatRegisters = 15;

// Code reads no other register that a callee may change, unless it knows that this one does not.
constexpr CallingConvention kSystemV = {.arguments = kSystemVArguments,
                                        .results = kSystemVResults,
                                        .changed = 1 << kRax | 1 << kRdx | 1 << kRdi};
// %r14 always points to the goroutine.
constexpr CallingConvention kGo = {.arguments = kGoRegisters,
                                   .results = kGoRegisters,
                                   .changed = 0xffff & ~(1 << kRsp | 1 << kRbp | 1 << kR14),
                                   .is_go = true};

constexpr CallingConvention GoHelper(uint16_t changed) {
  return {.arguments = {}, .results = {}, .changed = changed, .is_go = true};
}

struct Helper {
  std::string_view prefix;
  CallingConvention convention;
};
// Since Go 1.21, a write barrier has a number in its name, and returns a buffer.
constexpr Helper kGoHelpers[] = {
    {.prefix = "runtime.gcWriteBarrier", .convention = GoHelper(0)},
    {.prefix = "runtime.duffzero", .convention = GoHelper(1 << kRdi)},
    {.prefix = "runtime.duffcopy", .convention = GoHelper(1 << kRdi | 1 << kRsi)}};
constexpr CallingConvention kBufferedBarrier = GoHelper(1 << kR11);

// It returns false for a value that goes on the stack.
bool Assign(const DataType& type, std::vector<const DataType*>& integers, size_t& floats) {
  if (type.size == 0) return type.kind != Kind::kUnknown;
  if (type.kind == Kind::kArray) return type.count == 1 && Assign(*type.element, integers, floats);
  if (type.kind == Kind::kFloat) return (floats += type.size / type.alignment) <= kGoFloatRegisters;
  if (!type.has_members()) {
    integers.push_back(&type);
    return integers.size() <= std::size(kGoRegisters);
  }
  return !type.members.empty() &&
         std::ranges::all_of(type.members, [&](const DataType::Member& one) {
           return Assign(*one.type, integers, floats);
         });
}

}  // namespace

const CallingConvention& ConventionAt(const LoadedImage& image, uint64_t address) {
  return image.go_table().Has(address) ? kGo : kSystemV;
}

const CallingConvention& ConventionOfCall(const LoadedImage& image, const Instruction& call) {
  const CallingConvention& own = ConventionAt(image, call.address);
  if (!own.is_go || call.target.kind != Instruction::Operand::Kind::kConstant) return own;
  const std::string_view callee = image.go_table().NameAt(call.target.constant);
  for (const auto& [prefix, convention] : kGoHelpers) {
    if (!callee.starts_with(prefix)) continue;
    const bool has_number = callee.size() == prefix.size() + 1;
    return has_number ? kBufferedBarrier : convention;
  }
  return own;
}

std::vector<const DataType*> InGoRegisters(std::span<const DataType* const> values) {
  std::vector<const DataType*> integers;
  size_t floats = 0;
  for (const DataType* const value : values) {
    if (value->kind == Kind::kUnknown) break;
    const size_t integers_before = integers.size();
    const size_t floats_before = floats;
    if (Assign(*value, integers, floats)) continue;
    integers.resize(integers_before);
    floats = floats_before;
  }
  return integers;
}

}  // namespace pmukit::internal
