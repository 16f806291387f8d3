#include "pmukit/ibs/advice/spot.h"

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <span>
#include <string_view>
#include <tuple>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/heap/allocating_line.h"
#include "pmukit/ibs/profile/cache_line.h"
#include "pmukit/ibs/sharing/sharing.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {
namespace {

using Kind = Course::Kind;

constexpr size_t kMostSpots = 512;
constexpr double kSlightest = 1e-4;  // Of the whole.
constexpr size_t kMostCallers = 48;
constexpr size_t kMostCallerPlaces = 2048;
constexpr size_t kFewestForOrder = 9;
constexpr uint64_t kLargestSmallStruct = 1024;

const DataSite* CostliestData(const WaitingCode& code) {
  const auto rank = [](const auto& one) {
    const DataSite& site = *one.first;
    const auto text = [](const std::string* name) { return name ? std::string_view(*name) : ""; };
    return std::tuple(one.second, text(site.type_name), text(site.member), text(site.variable),
                      text(site.allocation_line()), text(site.mapping), site.offset);
  };
  return std::ranges::max_element(code.cost_by_data, {}, rank)->first;
}

// An offset in each of the module's busiest functions.
std::vector<uint64_t> BusiestFunctions(const CodeUses& uses, const Spot& spot) {
  std::vector<std::pair<Weight, uint64_t>> places;
  for (const auto& [key, sampled] : uses.sampled) {
    if (key.first == spot.module) places.emplace_back(sampled.weight, key.second);
  }
  std::ranges::sort(places, std::greater());
  places.resize(std::min(places.size(), kMostCallerPlaces));
  std::vector<uint64_t> offsets;
  std::set<uint64_t> starts;
  for (const auto& [weight, offset] : places) {
    if (starts.insert(spot.binary->FunctionAt(offset).start).second) offsets.push_back(offset);
    if (offsets.size() == kMostCallers) break;
  }
  return offsets;
}

std::optional<uint64_t> StepOf(const Course& course, const WaitingCode& code) {
  if (course.step) return std::abs(*course.step);
  if (!course.step_register || code.registers.picks().empty()) return std::nullopt;
  std::vector<uint64_t> steps;
  for (const PickedRegisters& pick : code.registers.picks()) {
    const pmukit::internal::AddressFormula formula = {0, {*course.step_register}};
    const uint64_t step = formula.ValueIn(pick.values);
    steps.push_back(std::min(step, -step));
  }
  std::ranges::sort(steps);
  const uint64_t median = steps[steps.size() / 2];
  return median != 0 ? std::optional(median) : std::nullopt;
}

// Whether the addresses rise or fall with the loop's counter, as those of rows that were allocated
// one after the other do.
bool FollowsCounter(const Course& course, const WaitingCode& code) {
  const std::span<const PickedRegisters> picks = code.registers.picks();
  if (!course.counter || picks.size() < kFewestForOrder) return false;
  int64_t agreeing = 0;
  for (const PickedRegisters& a : picks) {
    for (const PickedRegisters& b : picks) {
      if (a.values[*course.counter] >= b.values[*course.counter]) continue;
      agreeing += a.address < b.address ? 1 : a.address > b.address ? -1 : 0;
    }
  }
  return 3 * std::abs(agreeing) > std::ssize(picks) * (std::ssize(picks) - 1);
}

// A short loop over an object's own elements, or over a row that was picked at random, waits only
// because of the way to its start.
bool OnlyStarts(const Spot& spot, const Course& inner, const Course& outer) {
  if (inner.kind != Kind::kSteps) return false;
  // What a routine is passed is indexed by the routine's own loop, and by none of its caller's.
  const bool may_index = spot.code->routine.empty() || spot.offset - inner.round.end <= 1;
  if (spot.record() != nullptr && spot.data->is_indexed && may_index &&
      spot.record()->size <= kLargestSmallStruct) {
    return true;
  }
  const std::optional<uint64_t> step = StepOf(inner, *spot.code);
  return step && *step <= std::max(kLineBytes, 2 * inner.bytes_used) && outer.kind > Kind::kSteps &&
         !spot.is_in_order && !FollowsCounter(outer, *spot.code);
}

// The ranges of its struct's bytes that a round uses.
std::vector<std::pair<uint64_t, uint64_t>> ReachesOf(const Spot& spot) {
  std::vector<std::pair<uint64_t, uint64_t>> reaches;
  const uint64_t start = spot.data->offset;
  for (const auto [offset, count] : spot.course.reads_of_copy)
    reaches.emplace_back(start + offset, start + offset + count);
  if (!reaches.empty()) return reaches;
  std::vector<uint64_t> offsets = spot.course.round.accesses;
  if (spot.code->routine.empty()) {
    offsets.push_back(spot.offset);
  } else {
    reaches.emplace_back(start, start + std::max<uint64_t>(spot.data->spread, 1));
  }
  for (const uint64_t offset : offsets) {
    const Access access = spot.AccessAt(offset);
    if (access.type == nullptr || access.type->fingerprint != spot.record()->fingerprint) continue;
    const uint64_t bytes = std::max(access.use.bytes, access.member.spread);
    reaches.emplace_back(access.member.offset, access.member.offset + bytes);
  }
  return reaches;
}

StructPart PartOf(const Spot& spot) {
  const DataType& record = *spot.record();
  const std::vector<std::pair<uint64_t, uint64_t>> reaches = ReachesOf(spot);
  StructPart part = {.is_copied_whole = !spot.course.reads_of_copy.empty()};
  uint64_t end = 0;
  for (const DataType::Member& member : record.members) {
    const auto is_reached = [&](const auto& reach) {
      return reach.first < member.offset + member.size && member.offset < reach.second;
    };
    if (std::ranges::none_of(reaches, is_reached)) continue;
    if (part.members.empty() ||
        part.members.back()->offset / kLineBytes != member.offset / kLineBytes) {
      part.first_in_line.push_back(member.name);
    }
    part.members.push_back(&member);
    const uint64_t start = std::max(end, member.offset);
    end = std::max(end, member.offset + member.size);
    part.bytes += end - start;
  }
  return part;
}

void Complete(Spot& spot, std::vector<Course> courses) {
  spot.is_in_order = spot.code->footprint.IsInOrder();
  // IBS may see the call itself wait.
  if (spot.code->routine.empty()) std::erase_if(courses, std::mem_fn(&Course::is_of_routine));
  size_t level = 0;
  while (level + 1 < courses.size() && OnlyStarts(spot, courses[level], courses[level + 1]))
    ++level;
  if (level < courses.size()) spot.course = std::move(courses[level]);
  if (level + 1 < courses.size()) spot.outer = std::move(courses[level + 1]);
  spot.step = StepOf(spot.course, *spot.code);
  if (spot.record() != nullptr) spot.part = PartOf(spot);
}

// The compiler moves a struct's first few bytes itself, and leaves the rest to a routine. That is
// no use of those bytes.
void JoinHeadsOfCopies(std::span<Spot* const> spots) {
  for (const Spot* const copy : spots) {
    if (copy->course.reads_of_copy.empty() || copy->record() == nullptr) continue;
    for (Spot* const head : spots) {
      if (head->record() == copy->record() && head->data->offset < copy->data->offset &&
          head->course.round.end == copy->course.round.end) {
        head->part = copy->part;
      }
    }
  }
}

void AddCourses(Waiting& waiting) {
  std::map<uint32_t, std::vector<Spot*>> by_module;
  for (Spot& spot : waiting.spots) by_module[spot.module].push_back(&spot);
  for (const auto& [module, spots] : by_module) {
    BinaryData* const data = spots.front()->binary->data();
    if (data == nullptr) continue;
    std::vector<uint64_t> offsets;
    for (const Spot* const spot : spots) offsets.push_back(spot->offset);
    std::vector<std::vector<Course>> courses =
        data->CoursesAt(offsets, BusiestFunctions(*waiting.ranking, *spots.front()));
    for (size_t i = 0; i < spots.size(); ++i) Complete(*spots[i], std::move(courses[i]));
    JoinHeadsOfCopies(spots);
  }
}

const CodeUses* UsesOf(const Analysis& analysis, const EventKind& event) {
  const auto found = analysis.code_uses().find(event.id);
  return found != analysis.code_uses().end() ? &found->second : nullptr;
}

Waiting WaitingOf(const Analysis& analysis, const ViewResult& memory) {
  Waiting waiting = {.is_by_clock = memory.clock_time() != nullptr};
  if (!memory.event().is_clock && memory.total().samples() != 0) {
    waiting.ibs = UsesOf(analysis, memory.event());
  }
  waiting.ranking = waiting.is_by_clock ? UsesOf(analysis, memory.clock()->event) : waiting.ibs;
  if (waiting.ranking == nullptr) return waiting;
  if (waiting.is_by_clock) waiting.in_kernel = static_cast<double>(memory.clock_time()->in_kernel);
  Weight ops = 0;
  for (const auto& [key, sampled] : waiting.ranking->sampled) ops += sampled.weight;
  if (!waiting.is_by_clock) waiting.ops = static_cast<double>(ops);
  Weight whole = 0;
  for (const auto& [key, code] : waiting.ranking->waiting) whole += code.cost;
  waiting.whole = static_cast<double>(waiting.is_by_clock ? memory.clock_time()->all : whole);
  for (const auto& [key, code] : waiting.ranking->waiting) {
    const auto cost = static_cast<double>(code.cost);
    if (cost < kSlightest * waiting.whole) continue;
    waiting.spots.push_back(
        {.module = key.first, .offset = key.second, .code = &code, .cost = cost});
  }
  std::ranges::stable_sort(waiting.spots, std::greater(), &Spot::cost);
  waiting.spots.resize(std::min(waiting.spots.size(), kMostSpots));
  for (Spot& spot : waiting.spots) {
    const CodeKey key = {spot.module, spot.offset};
    spot.binary = NamesOf(waiting.ranking->sampled.at(key).binary, analysis.symbols());
    spot.data = CostliestData(*spot.code);
    spot.is_contended = 2 * spot.code->contended_cost > spot.code->cost;
    if (waiting.ibs != nullptr && waiting.ibs->waiting.contains(key)) {
      spot.ibs_code = &waiting.ibs->waiting.at(key);
    }
  }
  AddCourses(waiting);
  return waiting;
}

}  // namespace

Access Spot::AccessAt(uint64_t other) const {
  BinaryData* const all = binary->data();
  return all != nullptr ? all->AccessAt(other) : Access();
}

std::string Spot::LineAt(uint64_t other) const { return heap::UsersLineAt(*binary, other).Text(); }

const ViewResult* MemoryViewOf(const Analysis& analysis) {
  const auto found = std::ranges::find_if(analysis.results(), NeedsCodeUses, &ViewResult::query);
  return found != analysis.results().end() ? &*found : nullptr;
}

const Waiting& LazyWaiting::Get() {
  const std::lock_guard lock(mutex_);
  if (!waiting_) {
    const ViewResult* const memory = MemoryViewOf(analysis_);
    waiting_ = memory != nullptr ? WaitingOf(analysis_, *memory) : Waiting();
  }
  return *waiting_;
}

}  // namespace pmukit::ibs::internal
