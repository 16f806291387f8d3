#include "pmukit/common/access/claims.h"

#include <algorithm>
#include <numeric>

namespace pmukit::internal {
namespace {

using Said = Lead::Said;

constexpr int kDeepestSum = 4;
constexpr size_t kMostLeads = 64;
constexpr size_t kWorkForLead = 16;

}  // namespace

std::vector<Claims::Claim>& Claims::ClaimsOf(uint32_t root) {
  if (root >= by_root_.size()) by_root_.resize(flow_.terms().size());
  return by_root_[root];
}

void Claims::Add(Term term, const Pointer& pointer, Span span, Part part, bool is_fleeting) {
  Claim claim = {pointer, part, is_fleeting};
  claim.root.offset -= term.offset;
  std::vector<Claim>& claims = ClaimsOf(term.root);
  const auto [place, is_new] = added_.try_emplace(
      {term.root, pointer.type, claim.root.offset, part.first, pointer.home.variable.value_or(-1)},
      claims.size());
  if (is_new) claims.push_back(std::move(claim));
  auto& spans = claims[place->second].spans;
  if (spans.empty() || span.first < spans.back().first || span.last > spans.back().last) {
    spans.push_back(span);
  }
}

bool Claims::Replace(Term term, const std::optional<Pointer>& pointer, uint32_t instruction) {
  if (!pointer && !replaced_.contains({term.root, instruction})) return false;
  std::vector<Claim>& claims = ClaimsOf(term.root);
  const auto [place, is_new] = replaced_.try_emplace({term.root, instruction}, claims.size());
  if (is_new) claims.push_back({.root = {}, .spans = {{instruction, instruction}}});
  Pointer root;
  if (pointer) root = *pointer;
  root.offset -= term.offset;
  return std::exchange(claims[place->second].root, root) != root;
}

std::span<const Lead> Claims::LeadsOf(Term term, uint32_t instruction, bool is_store) {
  instruction_ = instruction;
  is_store_ = is_store;
  leads_.clear();
  if (!is_exhausted()) Gather(term.root, term.offset, 0, 0);
  if (leads_.size() > kMostLeads) {
    std::ranges::stable_sort(leads_, {}, &Lead::said);
    leads_.resize(kMostLeads);
  }
  work_ += kWorkForLead * leads_.size();
  return leads_;
}

std::pair<Said, uint64_t> Claims::WhereSaid(const Claim& claim, bool is_frame) {
  const FlowGraph::Block& block = graph_.BlockOf(instruction_);
  // A variable is where a store puts it only after the store.
  const uint32_t here = instruction_ + (claim.is_fleeting && is_store_ ? 1 : 0);
  std::pair<Said, uint64_t> best = {Said::kElsewhere, 0};
  const auto offer = [&](Said said, uint64_t nearness) {
    if (said < best.first || (said == best.first && nearness > best.second))
      best = {said, nearness};
  };
  work_ += claim.spans.size();
  for (const auto [first, last] : claim.spans) {
    if (first <= here && here <= last) return {Said::kHere, 0};
    // Variables share the frame, so one says nothing outside its scope.
    if (claim.root.home.variable && is_frame) continue;
    for (const uint32_t end : {first, last}) {
      if (graph_.Dominates(end, instruction_)) {
        offer(Said::kBefore, uint64_t{graph_.BlockOf(end).dominated_from} << 32 | end);
      }
    }
    if (first > instruction_ && first <= block.last) {
      // A temporary is filled just before it is used, whatever was in its place until then.
      offer(is_frame && is_store_ ? Said::kBefore : Said::kSoon, ~uint64_t{first});
    } else if (graph_.Dominates(instruction_, first)) {
      offer(Said::kAfter, 0);
    }
  }
  return best;
}

void Claims::Gather(uint32_t root, int64_t offset, uint64_t stride, int depth) {
  if (root == Term::kImage || root == Term::kThread) {
    return GatherGlobal(root == Term::kThread, offset, stride);
  }
  const bool is_frame = flow_.IsFrame(root);
  const std::vector<Claim>& claims = ClaimsOf(root);
  work_ += claims.size();
  for (const Claim& claim : claims) {
    const Pointer& own = claim.root;
    const int64_t inner = own.offset + offset;
    if (own.type == nullptr || inner < claim.part.first || inner >= claim.part.end ||
        (is_frame && static_cast<uint64_t>(inner) >= own.type->size)) {
      continue;
    }
    const auto [said, nearness] = WhereSaid(claim, is_frame);
    if (claim.is_fleeting && said != Said::kHere) continue;
    Lead lead = {
        {own.type, inner, std::gcd(own.stride, stride), own.neighbours, own.home}, said, nearness};
    if (is_frame) lead.home.storage = Access::Storage::kStack;
    leads_.push_back(lead);
  }
  const Root sum = flow_.terms()[root];
  if (sum.kind != Root::Kind::kSum || depth == kDeepestSum) return;
  for (const auto& [pointer, index] : {std::pair(sum.a, sum.b), std::pair(sum.b, sum.a)}) {
    const ValueFlow::Multiples multiples = flow_.MultiplesOf(index);
    Gather(pointer, offset + multiples.rest, std::gcd(stride, multiples.step), depth + 1);
  }
}

void Claims::GatherGlobal(bool is_thread_local, int64_t address, uint64_t stride) {
  const LoadedImage::Object object = image_.ObjectAt(address, is_thread_local);
  if (object.IsCompilers()) return;
  const DataType* const type =
      info_.TypeOfVariable({object.start, is_thread_local}, graph_.instructions().front().address);
  if (type->kind == DataType::Kind::kUnknown) return;
  const Home home = {is_thread_local ? Access::Storage::kThread : Access::Storage::kImage,
                     object.start};
  leads_.push_back({{type, static_cast<int64_t>(address - object.start), stride,
                     Pointer::Neighbours::kNone, home}});
}

}  // namespace pmukit::internal
