#include "pmukit/common/access/find_courses.h"

#include <algorithm>
#include <deque>
#include <optional>
#include <set>
#include <utility>

#include "pmukit/common/access/copy_reads.h"
#include "pmukit/common/access/course_reader.h"
#include "pmukit/common/access/routine_calls.h"

namespace pmukit::internal {
namespace {

using Kind = Course::Kind;
using Operation = Instruction::Operation;

constexpr size_t kMostAccesses = 256;
constexpr size_t kMostCallsUp = 3;
constexpr int kDeepestLikeness = 3;
constexpr int64_t kWidestObject = 4096;
constexpr uint16_t kBytesOfVector = 32;

// An instruction of a function.
struct Frame {
  FunctionFlow* function;
  uint32_t instruction;
};

std::vector<const Loop*> LoopsAround(const Frame& frame) {
  std::vector<const Loop*> loops;
  for (const Loop& loop : frame.function->loops()) {
    if (frame.function->IsIn(frame.instruction, loop)) loops.push_back(&loop);
  }
  return loops;
}

// Those that jump to it too, as a function's last call may.
std::vector<Frame> CallsOf(const FunctionFlow& callee, FunctionFlow& caller) {
  const std::span<const Instruction> code = caller.graph().instructions();
  std::vector<Frame> calls;
  for (uint32_t i = 0; i < code.size(); ++i) {
    const bool leaves = code[i].operation == Operation::kCall ||
                        (code[i].operation == Operation::kJump && &caller != &callee);
    if (leaves && code[i].target.kind == Instruction::Operand::Kind::kConstant &&
        static_cast<uint64_t>(code[i].target.constant) ==
            callee.graph().instructions()[0].address) {
      calls.push_back({&caller, i});
    }
  }
  return calls;
}

// A pointer that a store might have changed is loaded again, as in `s->a[i] = s->a[i + 1]`.
bool AreAlike(ValueFlow& values, uint32_t first, uint32_t second, int depth = 0) {
  const Root a = values.terms()[first];
  const Root b = values.terms()[second];
  if (first == second || a.kind != b.kind || depth == kDeepestLikeness) return first == second;
  const auto alike = [&](uint32_t x, uint32_t y) { return AreAlike(values, x, y, depth + 1); };
  if (a.kind == Root::Kind::kSum)
    return (alike(a.a, b.a) && alike(a.b, b.b)) || (alike(a.a, b.b) && alike(a.b, b.a));
  if (a.kind != Root::Kind::kLoaded) return false;
  const Term x = values.At(a.a).address;
  const Term y = values.At(b.a).address;
  return x.offset == y.offset && alike(x.root, y.root);
}

class Finder {
 public:
  // `kept` has a bit for each register that a sample finds as it was before the instruction.
  Finder(Frame access, Term address, uint16_t kept, std::span<FunctionFlow* const> callers)
      : function_(*access.function),
        at_(access.instruction),
        address_(address),
        kept_(kept),
        callers_(callers),
        frames_{access} {}

  std::vector<Course> Find() && {
    if (!address_.is_defined()) return {};
    if (std::optional<Course> chain =
            CourseReader(function_, at_, nullptr).ChainFrom(address_.root)) {
      Add({*std::move(chain)}, nullptr);
    }
    const std::vector<Frame> recursions = CallsOf(function_, function_);
    std::optional<CourseReader::Motion> tree = ReadInTree(recursions);
    for (const Loop* const loop : LoopsAround(frames_.front())) {
      // Such a loop goes over a node's children, or stands for the function's last call.
      const auto recurs = [&](const Frame& call) {
        return function_.IsIn(call.instruction, *loop);
      };
      if (!tree || std::ranges::none_of(recursions, recurs)) Add(ReadIn(loop), loop);
    }
    if (tree) {
      Add(*std::move(tree), nullptr);
      return std::move(courses_);
    }
    CourseReader::Motion whole = ReadIn(nullptr);
    if (!courses_.empty() && whole.kind != Kind::kPassed) return std::move(courses_);
    if (whole.kind < Kind::kSearch && FindCaller()) {
      const size_t before = courses_.size();
      for (const Loop* const loop : LoopsAround(frames_.back())) {
        if (courses_.size() == before) Add(ReadIn(loop), loop);
      }
      frames_.resize(1);
    }
    if (courses_.empty()) Add(std::move(whole), nullptr);
    return std::move(courses_);
  }

 private:
  // `loop` is in the last of the frames.
  CourseReader::Motion ReadIn(const Loop* loop) {
    std::deque<CourseReader> readers;
    readers.emplace_back(*frames_.back().function, frames_.back().instruction, loop);
    for (size_t i = frames_.size() - 1; i > 0; --i) {
      const auto argument = [&caller = readers.back(), call = frames_[i]](Gpr gpr) {
        return Course(caller.Of(call.function->values().At(call.instruction).registers[gpr].root));
      };
      readers.emplace_back(*frames_[i - 1].function, frames_[i - 1].instruction, nullptr, argument);
    }
    return readers.back().Of(address_.root);
  }

  // As in `Sum(node->left) + Sum(node->right)`.
  std::optional<CourseReader::Motion> ReadInTree(std::span<const Frame> recursions) {
    Course tree = {.kind = Kind::kLinks, .chain = {.forks = true, .is_recursive = true}};
    std::set<Gpr> descending;
    for (const Frame& call : recursions) {
      for (uint8_t number = 0; number < kGprCount; ++number) {
        const auto only = [number](Gpr gpr) {
          return Course{gpr == number ? Kind::kPassed : Kind::kFixed};
        };
        const Course passed =
            CourseReader(function_, call.instruction, nullptr, only)
                .Of(function_.values().At(call.instruction).registers[number].root);
        if (passed.kind != Kind::kPassed || passed.feeders.empty()) continue;
        descending.insert(static_cast<Gpr>(number));
        tree.chain.links.push_back(passed.feeders.back());
      }
    }
    if (descending.empty()) return std::nullopt;
    const auto argument = [&](Gpr gpr) { return descending.contains(gpr) ? tree : Course(); };
    CourseReader::Motion motion = CourseReader(function_, at_, nullptr, argument).Of(address_.root);
    return motion.kind == Kind::kLinks ? std::optional(std::move(motion)) : std::nullopt;
  }

  // Adds the frames up to a call in a loop.
  bool FindCaller() {
    for (FunctionFlow* const caller : callers_) {
      if (std::ranges::count(frames_, caller, &Frame::function) != 0) continue;
      const std::vector<Frame> calls = CallsOf(*frames_.back().function, *caller);
      if (calls.empty()) continue;
      frames_.push_back(
          std::ranges::max(calls, {}, [](const Frame& one) { return LoopsAround(one).size(); }));
      if (!LoopsAround(frames_.back()).empty()) return true;
      if (frames_.size() <= kMostCallsUp && FindCaller()) return true;
      frames_.pop_back();
    }
    return false;
  }

  void Add(CourseReader::Motion motion, const Loop* loop) {
    if (motion.kind == Kind::kFixed) return;
    if (motion.unknown_step && frames_.size() == 1) {
      motion.step_register = RegisterWith(*motion.unknown_step);
    }
    if (motion.kind == Kind::kLookup && frames_.size() == 1) motion.counter = CounterOf(loop);
    for (size_t i = 0; i < frames_.size(); ++i) {
      AddToRound(*frames_[i].function, i + 1 == frames_.size() ? loop : nullptr, motion);
    }
    const FunctionFlow& last = *frames_.back().function;
    motion.round.end = last.OffsetOf(loop != nullptr ? loop->last_test : 0);
    motion.round.is_loop = loop != nullptr;
    motion.round.is_in_caller = frames_.size() > 1;
    courses_.push_back(std::move(motion));
  }

  void AddToRound(FunctionFlow& function, const Loop* loop, Course& course) const {
    Course::Round& round = course.round;
    round.is_straight &= loop != nullptr && loop->block_count == 1;
    const std::span<const Instruction> code = function.graph().instructions();
    std::set<int64_t> bytes;
    for (uint32_t i = 0; i < code.size(); ++i) {
      if (loop != nullptr && !function.IsIn(i, *loop)) continue;
      ++round.instructions;
      round.is_straight &= code[i].operation != Operation::kCall;
      const Instruction::Memory& memory = code[i].memory;
      round.prefetches |= memory.loads && memory.bytes == 0;
      if (&function != &function_ || !memory.is_accessed()) continue;
      const Term address = function.values().At(i).address;
      if (round.accesses.size() < kMostAccesses && !function.values().IsFrame(address.root)) {
        round.accesses.push_back(function.OffsetOf(i));
      }
      if (!AreAlike(function.values(), address.root, address_.root) ||
          std::abs(int64_t{address.offset} - address_.offset) > kWidestObject) {
        continue;
      }
      for (int64_t byte = 0; byte < memory.bytes; ++byte) bytes.insert(address.offset + byte);
    }
    course.bytes_used += bytes.size();
  }

  bool Overwrites(uint8_t gpr) const { return (kept_ >> gpr & 1) == 0; }

  std::optional<uint8_t> CounterOf(const Loop* loop) const {
    CourseReader reader(function_, at_, loop);
    for (uint8_t gpr = 0; gpr < kGprCount; ++gpr) {
      const uint32_t root = function_.values().At(at_).registers[gpr].root;
      if (!Overwrites(gpr) && reader.Of(root).kind == Kind::kSteps) return gpr;
    }
    return std::nullopt;
  }

  std::optional<AddressFormula::Part> RegisterWith(const Recipe::Part& value) const {
    const Terms& terms = function_.values().terms();
    const auto unscaled = [&](uint32_t root) {
      return terms[root].kind == Root::Kind::kProduct && terms[root].factor() == 1 ? terms[root].a
                                                                                   : root;
    };
    for (uint8_t gpr = 0; gpr < kGprCount; ++gpr) {
      const Term held = function_.values().At(at_).registers[gpr];
      if (!Overwrites(gpr) && unscaled(held.root) == unscaled(value.term.root) &&
          held.offset == value.term.offset) {
        return {{gpr, AddressFormula::Width::kSignedLowHalf, static_cast<uint64_t>(value.factor)}};
      }
    }
    return std::nullopt;
  }

  FunctionFlow& function_;
  const uint32_t at_;
  const Term address_;
  const uint16_t kept_;
  const std::span<FunctionFlow* const> callers_;
  std::vector<Frame> frames_;  // The access, and then the calls that lead to it.
  std::vector<Course> courses_;
};

Course SweepAt(const Frame& access, uint16_t bytes) {
  return {.kind = Kind::kSteps,
          .step = bytes,
          .bytes_used = bytes,
          .round = {.end = access.function->OffsetOf(access.instruction), .is_loop = true}};
}

// A routine that may take many bytes is itself the innermost loop.
std::vector<Course> CoursesOfPointer(const Frame& frame, const RoutineCall& call, size_t number,
                                     std::span<FunctionFlow* const> callers) {
  std::vector<Course> courses = Finder(frame, call.pointers[number], call.kept, callers).Find();
  const uint64_t bytes = call.bytes().value_or(UINT64_MAX);
  for (Course& course : courses) {
    course.bytes_used = bytes <= kWidestObject ? bytes : kBytesOfVector;
    if (number == 1) course.reads_of_copy = ReadsOfCopy(*frame.function, frame.instruction);
  }
  if (bytes > kWidestObject) courses.insert(courses.begin(), SweepAt(frame, kBytesOfVector));
  for (Course& course : courses) course.is_of_routine = true;
  return courses;
}

}  // namespace

std::vector<Course> FindCourses(FunctionFlow& function, uint64_t address,
                                std::span<FunctionFlow* const> callers) {
  const std::span<const Instruction> code = function.graph().instructions();
  const uint32_t next = function.graph().IndexAt(address + 1);
  if (next == 0) return {};
  const Frame frame = {&function, next - 1};
  const Instruction& one = code[frame.instruction];
  const uint64_t number = address - one.address;
  if (const std::optional<RoutineCall> call = function.RoutineCallAt(frame.instruction);
      call && number < call->pointers.size()) {
    return CoursesOfPointer(frame, *call, number, callers);
  }
  if (number != 0 || !one.memory.is_accessed()) return {};
  if (one.memory.repeats) return {SweepAt(frame, one.memory.bytes)};
  const Term operand = function.values().At(frame.instruction).address;
  std::vector<Course> courses =
      Finder(frame, operand, static_cast<uint16_t>(~one.written), callers).Find();
  for (Course& course : courses) course.reads_of_copy = ReadsOfCopy(function, frame.instruction);
  return courses;
}

}  // namespace pmukit::internal
