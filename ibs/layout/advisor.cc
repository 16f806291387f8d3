#include "pmukit/ibs/layout/advisor.h"

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/layout/contention.h"
#include "pmukit/ibs/layout/heat.h"
#include "pmukit/ibs/layout/orders.h"
#include "pmukit/ibs/layout/packing.h"
#include "pmukit/ibs/layout/placement.h"
#include "pmukit/ibs/layout/wording.h"
#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

using Kind = LayoutAdvice::Kind;

// With fewer, a member that has none may still be in use.
constexpr uint64_t kFewestSamplesToSplit = 100;
constexpr uint64_t kFewestBytesToSplit = 32;
// Of a type's accesses that miss, and of all miss latency. Below both, its layout costs nothing.
constexpr double kNegligible = 0.01;
constexpr double kCostly = 0.05;
// A change must leave at most these shares of the lines, or of the size.
constexpr double kWorthReordering = 0.9;
constexpr double kWorthAligning = 0.7;
constexpr double kWorthSplitting = 0.5;
// Of those that a visit touches, which are shown in tenths.
constexpr double kFewestLinesSaved = 0.1;
// What a share of the size counts for, beside the same share of the lines.
constexpr double kWorthOfSize = 0.25;
// A bolder order must score better by so much.
constexpr double kMargin = 0.01;

class Advisor {
 public:
  Advisor(const StructShape& shape, const StructUse& use)
      : shape_(shape),
        use_(use),
        heat_(shape.fields.size(), use),
        placement_(shape, use),
        packer_(IsChangeable() ? Packer::For(shape) : std::nullopt),
        present_(PresentArrangement(shape)),
        advised_(present_),
        wording_(shape, placement_, CostOf(present_)) {}

  Verdict Run() && {
    if (use_.samples >= kFewestSamples) AdviseChanges();
    if (advice_.empty()) {
      advice_.push_back(WhyNoChange());
      if (use_.latency_share >= kCostly && use_.samples >= kFewestSamples) {
        absl::StrAppend(&advice_.back().message, AdviceWording::kAskForAdvice);
      }
    }
    std::vector<Heat> heats;
    for (size_t i = 0; i < shape_.fields.size(); ++i) heats.push_back(heat_.HeatOf(i));
    return {std::move(heats), CostOf(present_), std::move(advice_)};
  }

 private:
  void AdviseChanges() {
    contention_ = FindContention(shape_, use_);
    if (shape_.is_foreign) return;
    if (IsChangeable() && !contention_.disturbing.empty()) Pad();
    if (packer_ && advice_.empty() && Misses()) Reorder();
    if (packer_ && Misses() && !use_.is_by_clock) Split();
    if (!contention_.across_objects.empty() && advised_.alignment < kLineBytes) {
      const LayoutCost after = CostOf(AlignedTo(kLineBytes));
      advice_.push_back({Kind::kAlign, wording_.AlignApart(contention_, after), {}, {}, after});
    }
    if (placement_.is_misaligned() && (Misses() || !contention_.across_objects.empty())) {
      advice_.push_back({Kind::kAlign, wording_.Misaligned()});
    }
    if (packer_ && advice_.empty() && Misses()) AlignToSize();
    if (!contention_.divided.empty()) {
      advice_.push_back(
          {Kind::kAlign, wording_.AlignParts(contention_), ListOf(contention_.divided)});
    }
    if (!contention_.truly_shared.empty()) {
      advice_.push_back(
          {Kind::kShard, wording_.Shard(contention_), ListOf(contention_.truly_shared)});
    }
  }

  void Pad() {
    Arrangement best = packer_ ? BestOrder() : present_;
    if (best.line_starts.empty()) {
      advice_.push_back(
          {Kind::kPad, wording_.CannotPad(contention_), ListOf(contention_.disturbing)});
      return;
    }
    advised_ = std::move(best);
    Add(Kind::kPad, wording_.Pad(contention_, advised_, CostOf(advised_)), advised_.line_starts);
  }

  void Reorder() {
    Arrangement best = BestOrder();
    const double lines = LinesOf(best) / LinesOf(present_);
    const bool is_smaller = placement_.has_many_objects() && SizeShareOf(best) <= kWorthReordering;
    const bool saves_lines = lines <= kWorthReordering && ShowsFewerLines(CostOf(best));
    if (!(saves_lines || (is_smaller && lines <= 1 + kMargin))) return;
    advised_ = std::move(best);
    Add(Kind::kReorder,
        absl::StrCat(wording_.Reorder(advised_, CostOf(advised_)),
                     saves_lines && use_.misses_overlap ? AdviceWording::kOverlap : ""),
        HotFields());
  }

  // LinesOf also weighs what the advice does not show, which alone is no ground for it.
  bool ShowsFewerLines(LayoutCost after) const {
    const LayoutCost now = CostOf(present_);
    const double saved = now.lines_per_visit - after.lines_per_visit;
    return saved >= kFewestLinesSaved || (saved > -kMargin && after.hot_lines < now.hot_lines);
  }

  void Split() {
    if (use_.samples < kFewestSamplesToSplit || !placement_.has_many_objects() ||
        use_.may_have_unseen_uses) {
      return;
    }
    std::vector<size_t> cold;
    Arrangement rest = WithoutCold(cold);
    if (cold.empty() || rest.size == 0 || rest.size + kFewestBytesToSplit > advised_.size ||
        RoomOf(rest) > kWorthSplitting * RoomOf(advised_)) {
      return;
    }
    advised_ = std::move(rest);
    std::ranges::sort(cold);
    Add(Kind::kSplit, wording_.Split(cold, advised_, CostOf(advised_)), cold);
  }

  Arrangement WithoutCold(std::vector<size_t>& cold) const {
    const std::set<size_t> line_starts(advised_.line_starts.begin(), advised_.line_starts.end());
    Packer packer = *packer_;
    bool starts_line = false;
    for (const size_t field : advised_.order) {
      const Field& one = shape_.fields[field];
      starts_line |= line_starts.contains(field);
      if (heat_.HeatOf(field) == Heat::kCold && contention_.teams[field] == 0 &&
          !one.is_bit_field() && one.anchor == Field::Anchor::kNone) {
        cold.push_back(field);
      } else {
        std::exchange(starts_line, false) ? packer.AppendOnNewLine(field) : packer.Append(field);
      }
    }
    // What looks cold may be padding that keeps threads' objects apart.
    if (use_.has_many_writers && shape_.size % kLineBytes == 0) packer.AlignTo(kLineBytes);
    Arrangement rest = std::move(packer).Finish();
    // They lie as they did, but in lines of their own.
    for (const size_t field : cold) {
      rest.bit_offsets[field] += 8 * RoundUp(rest.size + kLineBytes, kLineBytes);
    }
    return rest;
  }

  void AlignToSize() {
    const Arrangement aligned = AlignedTo(Placement::GrainIn(shape_.size));
    if (placement_.is_seen() && LinesOf(aligned) <= kWorthAligning * LinesOf(present_)) {
      advice_.push_back(
          {Kind::kAlign, wording_.Align(aligned, CostOf(aligned)), {}, {}, CostOf(aligned)});
    }
  }

  LayoutAdvice WhyNoChange() const {
    if (use_.samples < kFewestSamples) {
      return {Kind::kNone, absl::StrCat("Advice needs ", kFewestSamples, " samples, and it has ",
                                        use_.samples, ".")};
    }
    if (shape_.is_foreign) return {Kind::kNone, AdviceWording::Foreign(contention_)};
    if (shape_.is_union) {
      return {Kind::kNone, absl::StrCat("The members of ", shape_.is_rust ? "an enum or " : "",
                                        "a union have no order to change.")};
    }
    if (!Misses()) {
      return {Kind::kKeep, "The layout is good already: its accesses hardly ever miss."};
    }
    if (!packer_) {
      return {Kind::kNone,
              "No order can be advised, since the debug information does not explain the present "
              "offsets. It may have unnamed bit fields, or members that overlap."};
    }
    if (use_.is_by_clock) {
      return {Kind::kNone,
              "No other order would help. A split may, but a clock cannot show which members are "
              "cold."};
    }
    return {Kind::kKeep, wording_.Keep()};
  }

  void Add(Kind kind, std::string message, std::vector<size_t> fields) {
    std::vector<LayoutAdvice::Move> order;
    for (const size_t field : advised_.order) {
      order.push_back({field, advised_.bit_offsets[field] / 8});
    }
    advice_.push_back(
        {kind, std::move(message), std::move(fields), std::move(order), CostOf(advised_)});
  }

  Arrangement BestOrder() const {
    std::vector<Arrangement> candidates =
        CandidateOrders(shape_, *packer_, heat_, contention_.teams);
    const double present_lines = LinesOf(present_);
    Arrangement* best = nullptr;
    double best_score = 0;
    for (Arrangement& one : candidates) {
      const double score = (LinesOf(one) / present_lines) + (kWorthOfSize * SizeShareOf(one));
      if (best != nullptr && score > best_score - kMargin) continue;
      best = &one;
      best_score = score;
    }
    return std::move(*best);
  }

  Arrangement AlignedTo(uint64_t alignment) const {
    Arrangement aligned = advised_;
    aligned.alignment = std::max(aligned.alignment, alignment);
    aligned.size = RoundUp(aligned.size, aligned.alignment);
    return aligned;
  }

  // A visit waits for its own lines, and the caches must hold all the hot ones. It is at least 1.
  double LinesOf(const Arrangement& arrangement) const {
    const uint64_t grain = placement_.GrainOf(arrangement);
    return std::max(
        1.0, (heat_.LinesPerVisit(arrangement, grain) + heat_.HotLines(arrangement, grain)) / 2);
  }

  LayoutCost CostOf(const Arrangement& arrangement) const {
    return {arrangement.size, static_cast<uint64_t>(heat_.HotLines(arrangement, kLineBytes)),
            heat_.LinesPerVisit(arrangement, placement_.GrainOf(arrangement))};
  }

  double RoomOf(const Arrangement& arrangement) const {
    return static_cast<double>(placement_.RoomFor(arrangement.size));
  }

  double SizeShareOf(const Arrangement& arrangement) const {
    return RoomOf(arrangement) / std::max(RoomOf(present_), 1.0);
  }

  bool IsChangeable() const { return !shape_.is_union && !shape_.is_foreign; }

  bool Misses() const {
    return static_cast<double>(use_.misses) >= kNegligible * static_cast<double>(use_.samples) ||
           use_.latency_share >= kNegligible;
  }

  std::vector<size_t> HotFields() const {
    std::vector<size_t> hot;
    for (size_t i = 0; i < shape_.fields.size(); ++i) {
      if (heat_.HeatOf(i) == Heat::kHot) hot.push_back(i);
    }
    return hot;
  }

  static std::vector<size_t> ListOf(const std::set<size_t>& fields) {
    return {fields.begin(), fields.end()};
  }

  const StructShape& shape_;
  const StructUse& use_;
  const HeatMap heat_;
  const Placement placement_;
  const std::optional<Packer> packer_;  // There is none if the fields cannot be moved.
  const Arrangement present_;
  Arrangement advised_;  // By the advice so far.
  const AdviceWording wording_;
  Contention contention_;
  std::vector<LayoutAdvice> advice_;
};

}  // namespace

Verdict Advise(const StructShape& shape, const StructUse& use) { return Advisor(shape, use).Run(); }

}  // namespace pmukit::ibs::internal
