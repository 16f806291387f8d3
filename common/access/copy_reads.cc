#include "pmukit/common/access/copy_reads.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "pmukit/common/access/routine_calls.h"

namespace pmukit::internal {
namespace {

using Operation = Instruction::Operation;

constexpr size_t kMostCopies = 8;
constexpr int64_t kFewestBytesMoved = 64;
// The compiler moves the first few bytes itself, if a routine takes only whole blocks.
constexpr int64_t kLongestHead = 64;

struct Copy {
  Term target;
  Term source;
  int64_t bytes;
  uint32_t last;  // Its last instruction.
};

Term Plus(Term term, int64_t bytes) { return Terms::At(term.root, term.offset + bytes); }

// A load whose value the next instruction only stores.
std::optional<Copy> MoveAt(FunctionFlow& function, uint32_t load) {
  const std::span<const Instruction> code = function.graph().instructions();
  if (load >= function.graph().BlockOf(load).last) return std::nullopt;
  const Instruction& one = code[load];
  const Instruction& next = code[load + 1];
  if (!one.memory.loads || one.memory.stores || !next.memory.stores || next.memory.loads ||
      next.memory.bytes != one.memory.bytes || next.source.gpr != one.target.gpr) {
    return std::nullopt;
  }
  return Copy{function.values().At(load + 1).address, function.values().At(load).address,
              one.memory.bytes, load + 1};
}

// Takes in a move that goes the same way, and that lies next to it or overlaps it.
bool Widen(Copy& copy, const std::optional<Copy>& move) {
  if (!move) return false;
  const int64_t offset = int64_t{move->source.offset} - copy.source.offset;
  if (move->source.root != copy.source.root || move->target != Plus(copy.target, offset) ||
      offset > copy.bytes || offset + move->bytes < 0) {
    return false;
  }
  const int64_t start = std::min<int64_t>(offset, 0);
  copy = {Plus(copy.target, start), Plus(copy.source, start),
          std::max(copy.bytes, offset + move->bytes) - start, std::max(copy.last, move->last)};
  return true;
}

// The whole copy of which an instruction is a part.
std::optional<Copy> CopyAt(FunctionFlow& function, uint32_t instruction) {
  const uint32_t first = function.graph().BlockOf(instruction).first;
  if (const std::optional<RoutineCall> call = function.RoutineCallAt(instruction)) {
    if (call->routine->work != Routine::Work::kCopies || !call->bytes()) return std::nullopt;
    Copy copy = {call->pointers[0], call->pointers[1], call->length.rest, instruction};
    for (uint32_t i = instruction; i-- > first && copy.bytes < call->length.rest + kLongestHead;)
      Widen(copy, MoveAt(function, i));
    return copy;
  }
  std::optional<Copy> copy = MoveAt(function, instruction);
  if (!copy) return std::nullopt;
  for (uint32_t i = instruction; i >= first + 2 && Widen(*copy, MoveAt(function, i - 2));) i -= 2;
  while (copy->last < function.graph().BlockOf(instruction).last &&
         Widen(*copy, MoveAt(function, copy->last + 1))) {
  }
  return copy;
}

// The places in the frame that have the object. A copy may be copied again.
class Copies {
 public:
  explicit Copies(const Copy& first) : starts_{first.target}, bytes_(first.bytes) {}

  bool Add(Term start) {
    if (std::ranges::count(starts_, start) == 0) starts_.push_back(start);
    return starts_.size() <= kMostCopies;
  }
  std::optional<int64_t> OffsetOf(Term address) const {
    for (const Term start : starts_) {
      const int64_t offset = int64_t{address.offset} - start.offset;
      if (address.root == start.root && offset >= 0 && offset < bytes_) return offset;
    }
    return std::nullopt;
  }

 private:
  std::vector<Term> starts_;
  const int64_t bytes_;
};

// An index into an array of the frame is taken to reach the first element.
Term WithoutIndex(ValueFlow& values, Term address) {
  const Root& sum = values.terms()[address.root];
  if (sum.kind != Root::Kind::kSum) return address;
  return {values.IsFrame(sum.a) ? sum.a : sum.b, address.offset};
}

// Whether code that is not seen here may read a copy: through a pointer, or among the arguments on
// the stack.
bool Escapes(FunctionFlow& function, uint32_t instruction, const Copies& copies) {
  const Instruction& one = function.graph().instructions()[instruction];
  const ValueFlow::Values& at = function.values().At(instruction);
  const auto passes = [&](Gpr gpr) { return copies.OffsetOf(at.registers[gpr]).has_value(); };
  if (one.memory.repeats) return passes(kRsi);
  if (one.operation != Operation::kCall) return one.memory.stores && copies.OffsetOf(at.moved);
  if (const std::optional<RoutineCall> call = function.RoutineCallAt(instruction))
    return passes(call->routine->pointers[0]) || copies.OffsetOf(call->pointers[1]);
  return passes(kRsp) ||
         std::ranges::any_of(function.values().ConventionOf(instruction).arguments, passes);
}

// The instructions that can only run after this one, each block after those that lead to it.
std::vector<uint32_t> InstructionsAfter(const FlowGraph& graph, uint32_t instruction) {
  std::vector<uint32_t> after;
  for (const uint32_t number : graph.order()) {
    const FlowGraph::Block& block = graph.blocks()[number];
    for (uint32_t i = block.first; i <= block.last; ++i) {
      if (i != instruction && graph.Dominates(instruction, i)) after.push_back(i);
    }
  }
  return after;
}

}  // namespace

std::vector<Course::Bytes> ReadsOfCopy(FunctionFlow& function, uint32_t instruction) {
  ValueFlow& values = function.values();
  const std::optional<Copy> first = CopyAt(function, instruction);
  if (!first || first->bytes < kFewestBytesMoved || !values.IsFrame(first->target.root)) return {};
  Copies copies(*first);
  std::vector<std::pair<uint32_t, Course::Bytes>> reads;
  for (const uint32_t i : InstructionsAfter(function.graph(), first->last)) {
    if (!function.TakeStep()) return {};
    const Instruction& one = function.graph().instructions()[i];
    const std::optional<int64_t> offset =
        one.memory.loads ? copies.OffsetOf(WithoutIndex(values, values.At(i).address))
                         : std::nullopt;
    const std::optional<Copy> next =
        offset || one.operation == Operation::kCall ? CopyAt(function, i) : std::nullopt;
    if (next && next->bytes == first->bytes && copies.OffsetOf(next->source) == 0) {
      if (!values.IsFrame(next->target.root) || !copies.Add(next->target)) return {};
      // The move of its head has looked like a read.
      std::erase_if(reads, [&](const auto& read) {
        const std::optional<Copy> move = MoveAt(function, read.first);
        return move && move->target == Plus(next->target, read.second.offset);
      });
    } else if (Escapes(function, i, copies)) {
      return {};
    } else if (offset) {
      reads.push_back({i, {*offset, one.memory.bytes}});
    }
  }
  const std::optional<RoutineCall> call = function.RoutineCallAt(instruction);
  const Term own = call ? call->pointers[1] : values.At(instruction).address;
  std::vector<Course::Bytes> bytes;
  for (const auto& [i, read] : reads)
    bytes.push_back({read.offset + first->source.offset - own.offset, read.count});
  return bytes;
}

}  // namespace pmukit::internal
