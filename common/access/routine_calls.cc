#include "pmukit/common/access/routine_calls.h"

#include <algorithm>
#include <cstddef>
#include <vector>

namespace pmukit::internal {
namespace {

using Operation = Instruction::Operation;
using Space = Instruction::Memory::Space;

constexpr size_t kMostWaysToRegister = 64;
constexpr size_t kLongestUnrolled = 256;
constexpr uint16_t kKeptInC = 1 << kRbx | 1 << kRbp | 0xf000;

// A stub jumps through a slot, perhaps after `endbr64`.
const Routine* RoutineOrStubAt(const LoadedImage& image, uint64_t address) {
  constexpr std::string_view kLandingPad = "\xf3\x0f\x1e\xfa";
  if (const Routine* const routine = image.RoutineAt(address)) return routine;
  if (image.BytesAt(address).starts_with(kLandingPad)) address += kLandingPad.size();
  const std::optional<Instruction> jump = DecodeInstruction(image.BytesAt(address), address);
  return jump && jump->operation == Operation::kJump && jump->memory.space == Space::kImage
             ? image.RoutineAt(jump->memory.displacement)
             : nullptr;
}

// rustc loads a routine's address once, before a loop that calls it.
const Routine* RoutineIn(Term value, const LoadedImage& image, ValueFlow& flow) {
  const Routine* all = nullptr;
  std::vector<Term> terms = {value};
  for (size_t i = 0; i < terms.size(); ++i) {
    const Term term = terms[i];
    const Root& root = flow.terms()[term.root];
    const std::vector<ValueFlow::Input> inputs = flow.InputsOf(term.root);
    for (const ValueFlow::Input& input : inputs) {
      if (std::ranges::count(terms, input.term) == 0) terms.push_back(input.term);
    }
    if (terms.size() > kMostWaysToRegister) return nullptr;
    if (!inputs.empty()) continue;
    const Term place = root.kind == Root::Kind::kLoaded ? flow.At(root.a).address : term;
    const Routine* const one =
        place.root == Term::kImage ? RoutineOrStubAt(image, place.offset) : nullptr;
    if (one == nullptr || (all != nullptr && all != one)) return nullptr;
    all = one;
  }
  return all;
}

int64_t BytesStoredFrom(const LoadedImage& image, uint64_t address) {
  int64_t bytes = 0;
  for (size_t i = 0; i < kLongestUnrolled; ++i) {
    const std::optional<Instruction> one = DecodeInstruction(image.BytesAt(address), address);
    if (!one || one->operation == Operation::kReturn) break;
    bytes += one->memory.stores ? one->memory.bytes : 0;
    address = one->end();
  }
  return bytes;
}

}  // namespace

const Routine* RoutineCalledAt(const FlowGraph& graph, uint32_t instruction,
                               const LoadedImage& image, absl::FunctionRef<ValueFlow&()> flow) {
  const Instruction& call = graph.instructions()[instruction];
  if (call.operation != Operation::kCall) return nullptr;
  if (call.target.kind == Instruction::Operand::Kind::kConstant)
    return RoutineOrStubAt(image, call.target.constant);
  if (call.memory.space == Space::kImage) return image.RoutineAt(call.memory.displacement);
  if (call.target.kind != Instruction::Operand::Kind::kGpr) return nullptr;
  return RoutineIn(flow().At(instruction).registers[call.target.gpr], image, flow());
}

std::optional<RoutineCall> RoutineCallAt(const FlowGraph& graph, uint32_t instruction,
                                         const LoadedImage& image, ValueFlow& flow) {
  const Routine* const routine =
      RoutineCalledAt(graph, instruction, image, [&]() -> ValueFlow& { return flow; });
  if (routine == nullptr) return std::nullopt;
  const auto value_of = [&](Gpr gpr) {
    return gpr != kNoGpr ? flow.At(instruction).registers[gpr] : Term();
  };
  const CallingConvention& convention = flow.ConventionOf(instruction);
  RoutineCall call = {
      .routine = routine,
      .pointers = {value_of(routine->pointers[0]), value_of(routine->pointers[1])},
      .kept = convention.is_go ? static_cast<uint16_t>(~convention.changed) : kKeptInC};
  if (const Term length = value_of(routine->length); length.is_defined()) {
    call.length = flow.MultiplesOf(length.root);
    call.length.rest += length.offset;
  } else if (routine->is_unrolled) {
    call.length = {0, BytesStoredFrom(image, graph.instructions()[instruction].target.constant)};
  }
  return call;
}

}  // namespace pmukit::internal
