#include "pmukit/ibs/layout/type_profiles.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>

#include "pmukit/ibs/layout/advisor.h"
#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

using Kind = DataType::Kind;

AccessSums TotalOf(const SiteUse& use) {
  AccessSums total;
  for (const auto& [function, sums] : use.sums) total += sums;
  return total;
}

uint64_t MostThreadsOfOneProcess(const std::set<std::pair<int64_t, int32_t>>& threads) {
  std::map<int64_t, uint64_t> counts;
  uint64_t most = 0;
  for (const auto& [pid, tid] : threads) most = std::max(most, ++counts[pid]);
  return most;
}

// Large blocks and threads' arenas are anonymous memory, and a capture may lack data's mappings.
bool MayBeOnHeap(const DataSite& site) {
  return site.variable == nullptr && (site.mapping == nullptr || *site.mapping == "[heap]" ||
                                      site.mapping->starts_with("[anon"));
}

// It tells apart two types of one name, the same way in every run.
bool HasEarlierMembers(const DataType& a, const DataType& b) {
  const auto key = [](const DataType::Member& one) {
    return std::tie(one.offset, one.name, one.type_name, one.size, one.type->kind);
  };
  return std::ranges::lexicographical_compare(a.members, b.members, {}, key, key);
}

// Some bytes of one member, from its first. `part` tells them from the member's other reaches.
struct Reach {
  size_t member;
  uint64_t part;
  uint64_t first;
  uint64_t end;
  bool is_indexed = false;
  bool is_main = true;  // Or else a wide access only ran on into it.
};

std::vector<Reach> ReachesOf(const Enclosure& access, uint64_t bytes, const FlatStruct& flat) {
  const uint64_t end = access.offset + std::max<uint64_t>(bytes, 1);
  const std::optional<size_t> own = flat.MemberOf(access);
  std::vector<Reach> reaches;
  if (own) {
    const MemberLayout& member = flat.members()[*own];
    const uint64_t first = access.offset - member.offset;
    if (member.bit_size != 0) return {{*own, 0, 0, member.size}};
    if (flat.shape().fields[*own].anchor == Field::Anchor::kLast && access.array) {
      // Its length is not known, and is taken to be short.
      return {{*own, 0, 0, std::min(end - member.offset, kLineBytes)}};
    }
    const uint64_t part = access.array ? access.array->first - member.offset : first;
    if (access.is_indexed) {
      return {{*own, part, part, std::max(access.array->end - member.offset, part + 1), true}};
    }
    reaches.push_back(
        {*own, part, first, std::max(std::min(end - member.offset, member.size), first + 1)});
  }
  if (flat.shape().is_union) return reaches;
  for (const size_t other : flat.MembersIn(access.offset, end)) {
    const MemberLayout& member = flat.members()[other];
    const uint64_t first = std::max(access.offset, member.offset) - member.offset;
    if (other == own) continue;
    reaches.push_back(
        {other, first, first, std::min(end - member.offset, member.size), false, reaches.empty()});
  }
  return reaches;
}

}  // namespace

TypeProfiles::TypeProfiles(const TypeUses& uses, double all_latency, Weight not_inferred_latency,
                           bool is_by_clock, absl::flat_hash_set<const DataType*> overlapping)
    : uses_(&uses),
      all_latency_(all_latency),
      not_inferred_latency_(not_inferred_latency),
      is_by_clock_(is_by_clock),
      overlapping_(std::move(overlapping)) {
  for (const auto& [site, use] : uses.by_site) {
    const AccessSums total = TotalOf(use);
    for (const Enclosure& enclosure : EnclosuresOf(*site)) {
      Profile& profile = profiles_[enclosure.type];
      profile.sums += total;
      profile.sites.try_emplace(site, enclosure);
      profile.outermost.insert(site->type);
      profile.may_be_on_heap |= MayBeOnHeap(*site);
    }
  }
  for (const auto& [type, profile] : profiles_) ranked_.push_back(type);
  std::ranges::sort(ranked_, [&](const DataType* a, const DataType* b) {
    const auto key = [&](const DataType* type) {
      const AccessSums& sums = profiles_.at(type).sums;
      return std::tuple(~sums.latency, ~sums.misses, ~sums.samples, ~type->size,
                        std::string_view(type->name));
    };
    return key(a) != key(b) ? key(a) < key(b) : HasEarlierMembers(*a, *b);
  });
  for (const DataType* const type : ranked_) {
    for (const Object& object : ObjectsOf(type)) objects_.emplace_back(object, type);
  }
  std::ranges::sort(objects_);
  for (const PickedSample& pick : uses.PicksOf(nullptr)) {
    if (!pick.is_store) untyped_.emplace_back(pick.pid, pick.address);
  }
  std::ranges::sort(untyped_);
}

// Some of those that were accessed as that type, and not as a part of another.
std::vector<TypeProfiles::Object> TypeProfiles::ObjectsOf(const DataType* type) const {
  std::set<Object> objects;
  for (const PickedSample& pick : uses_->PicksOf(type)) {
    if (!pick.site->is_indexed) objects.insert({pick.pid, pick.address - pick.site->offset});
  }
  return {objects.begin(), objects.end()};
}

CommonStart TypeProfiles::CommonStartOf(const DataType& type) const {
  absl::flat_hash_set<const DataType*> aliases;
  for (const Object& object : ObjectsOf(&type)) {
    const auto object_of = [](const auto& one) { return one.first; };
    for (const auto& [same, other] : std::ranges::equal_range(objects_, object, {}, object_of)) {
      aliases.insert(other);
    }
  }
  return FindCommonStart(type, ranked_,
                         [&](const DataType* other) { return aliases.contains(other); });
}

TypeLayout TypeProfiles::LayoutOf(const DataType& type) const {
  const Profile unsampled;
  const auto found = profiles_.find(&type);
  const Profile& profile = found != profiles_.end() ? found->second : unsampled;
  const FlatStruct flat(
      type, profile.sums.samples >= kFewestSamples ? CommonStartOf(type) : CommonStart());
  TypeLayout layout = {.name = type.name,
                       .keyword = type.is_tagged              ? "enum"
                                  : type.kind == Kind::kUnion ? "union"
                                  : type.kind == Kind::kClass ? "class"
                                                              : "struct",
                       .alignment = type.alignment,
                       .samples = profile.sums.samples,
                       .loads = profile.sums.loads,
                       .stores = profile.sums.stores,
                       .latency_share = Share(profile.sums.latency, all_latency_),
                       .members = flat.members(),
                       .fingerprint = type.fingerprint,
                       .is_by_clock = is_by_clock_};
  CountMembers(profile, flat, layout);
  StructUse use = {.samples = layout.samples,
                   .misses = profile.sums.misses,
                   .latency_share = layout.latency_share.value_or(0),
                   .has_many_writers = std::ranges::any_of(
                       layout.members, [](const MemberLayout& one) { return one.writers > 1; }),
                   .may_be_on_heap = profile.may_be_on_heap,
                   .may_have_unseen_uses = 2 * not_inferred_latency_ > profile.sums.latency,
                   .is_by_clock = is_by_clock_,
                   .misses_overlap = !profile.outermost.empty() &&
                                     std::ranges::all_of(profile.outermost,
                                                         [&](const DataType* outer) {
                                                           return overlapping_.contains(outer);
                                                         }),
                   .touches = TouchesOf(profile, flat),
                   .accesses = AccessesOf(profile, flat)};
  use.untyped = UntypedIn(use.accesses, flat);
  Verdict verdict = Advise(flat.shape(), use);
  // An access that stops at a union may be of any of its members.
  const bool may_hide_uses =
      use.may_have_unseen_uses || (flat.shape().is_union && layout.unassigned != 0);
  for (size_t i = 0; i < layout.members.size(); ++i) {
    MemberLayout& member = layout.members[i];
    const bool takes_no_room =
        member.size == 0 && flat.shape().fields[i].anchor != Field::Anchor::kLast;
    const bool is_unknown = verdict.heats[i] == Heat::kCold
                                ? may_hide_uses || takes_no_room || i == flat.virtual_bases()
                                : verdict.heats[i] == Heat::kWarm && member.loads == 0 &&
                                      std::ranges::binary_search(use.untyped, i);
    member.heat = is_unknown ? Heat::kUnknown : verdict.heats[i];
  }
  layout.cost = verdict.cost;
  layout.advice = std::move(verdict.advice);
  return layout;
}

// Code such as strcmp reads a member without knowing it for one, but its addresses lie in objects
// that other samples show. A member counts once it has a fiftieth of the samples in those.
std::vector<size_t> TypeProfiles::UntypedIn(std::span<const ObjectAccess> accesses,
                                            const FlatStruct& flat) const {
  constexpr size_t kShare = 50;
  std::map<Object, size_t> objects;
  for (const ObjectAccess& one : accesses) {
    if (one.object) ++objects[{one.pid, *one.object}];
  }
  std::map<size_t, size_t> counts;
  size_t repeats = 0;
  for (const auto& [object, samples] : objects) {
    const auto [pid, start] = object;
    repeats += samples - 1;
    for (auto one = std::ranges::lower_bound(untyped_, object);
         one != untyped_.end() && one->first == pid && one->second - start < flat.shape().size;
         ++one) {
      for (const size_t member : flat.MembersIn(one->second - start, one->second - start + 1))
        ++counts[member];
    }
  }
  std::vector<size_t> members;
  for (const auto& [member, count] : counts) {
    if (kShare * count > repeats) members.push_back(member);
  }
  return members;
}

void TypeProfiles::CountMembers(const Profile& profile, const FlatStruct& flat,
                                TypeLayout& layout) const {
  std::vector<AccessSums> sums(layout.members.size());
  std::vector<std::set<std::pair<int64_t, int32_t>>> writers(sums.size());
  for (const auto& [site, access] : profile.sites) {
    const SiteUse& use = uses_->by_site.at(site);
    if (const std::optional<size_t> member = flat.MemberOf(access)) {
      sums[*member] += TotalOf(use);
      writers[*member].insert(use.writers.begin(), use.writers.end());
    } else {
      layout.unassigned += TotalOf(use).samples;
    }
  }
  for (size_t i = 0; i < sums.size(); ++i) {
    MemberLayout& member = layout.members[i];
    member.loads = sums[i].loads;
    member.stores = sums[i].stores;
    member.latency_share = Share(sums[i].latency, profile.sums.latency);
    member.writers = MostThreadsOfOneProcess(writers[i]);
  }
}

// They are added up in integers and sorted by name, so that no hash decides the advice.
std::vector<Touch> TypeProfiles::TouchesOf(const Profile& profile, const FlatStruct& flat) const {
  using FunctionName = std::pair<std::string_view, std::string_view>;
  std::map<FunctionName, std::map<std::pair<size_t, uint64_t>, std::pair<Reach, AccessSums>>> all;
  for (const auto& [site, access] : profile.sites) {
    if (site->spread == kAnySpread) continue;
    for (const Reach& reach : ReachesOf(access, std::max(site->bytes, site->spread), flat)) {
      for (auto [function, sums] : uses_->by_site.at(site).sums) {
        if (!reach.is_main) sums.latency = 0;
        auto& [whole, total] = all[{*function->name, *function->binary}]
                                   .try_emplace({reach.member, reach.part}, reach, AccessSums())
                                   .first->second;
        // The address of a global tells the element, however it was indexed.
        whole.is_indexed |= reach.is_indexed || reach.first != whole.first;
        whole.first = std::min(whole.first, reach.first);
        whole.end = std::max(whole.end, reach.end);
        total += sums;
      }
    }
  }
  std::vector<Touch> touches;
  size_t function = 0;
  for (const auto& [name, parts] : all) {
    for (const auto& [key, part] : parts) {
      const auto& [reach, sums] = part;
      touches.push_back({function, reach.member, reach.first, reach.end,
                         static_cast<double>(sums.load_weight),
                         static_cast<double>(sums.store_weight), static_cast<double>(sums.latency),
                         reach.is_indexed});
    }
    ++function;
  }
  return touches;
}

std::vector<ObjectAccess> TypeProfiles::AccessesOf(const Profile& profile,
                                                   const FlatStruct& flat) const {
  std::vector<ObjectAccess> accesses;
  for (const DataType* const outer : profile.outermost) {
    for (const PickedSample& pick : uses_->PicksOf(outer)) {
      const auto site = profile.sites.find(pick.site);
      if (site == profile.sites.end()) continue;
      const Enclosure& access = site->second;
      const std::optional<size_t> member = flat.MemberOf(access);
      if (!member) continue;
      accesses.push_back(
          {pick.pid, pick.tid, pick.address,
           access.is_indexed ? std::nullopt : std::optional(pick.address - access.offset), *member,
           pick.is_store, pick.hit_modified, pick.is_locked});
    }
  }
  std::ranges::sort(accesses, {}, [](const ObjectAccess& one) {
    return std::tie(one.pid, one.address, one.field, one.object, one.tid);
  });
  return accesses;
}

}  // namespace pmukit::ibs::internal
