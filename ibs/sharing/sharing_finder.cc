#include "pmukit/ibs/sharing/sharing_finder.h"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <utility>

namespace pmukit::ibs::internal {
namespace {

auto OrderOf(const LineAccess& one) {
  return std::tie(one.offset, one.thread->tid, one.site->address, *one.thread->name,
                  *one.thread->process_name, *one.site->function->name, one.loads, one.stores,
                  *one.site->function->binary, one.thread->pid, one.hits_modified, one.bytes);
}

LineKey LineAt(int32_t pid, uint64_t address) {
  return {address >> 63 != 0 ? -1 : pid, address / kLineBytes * kLineBytes};
}

}  // namespace

void ContendedMappings::Add(const Placer& placer, std::span<const Facts> facts) {
  for (size_t i = 0; i < facts.size(); ++i) {
    const bool is_telling = facts[i].Is(Flag::kHitModified) || facts[i].Is(Flag::kLocked);
    if (!is_telling || facts[i].address == 0) continue;
    const PlacedSample& sample = placer.samples()[i];
    const Context& context = placer.batch().contexts[sample.context];
    KeepEarlier(LineAt(context.thread.pid, facts[i].address), sample.moment, context.user);
  }
}

void ContendedMappings::Merge(const ContendedMappings& other) {
  for (const auto& [line, first] : other.lines_) KeepEarlier(line, first.first, first.second);
}

void ContendedMappings::KeepEarlier(LineKey line, Moment moment, const Mappings& mappings) {
  std::pair<Moment, Mappings>& first = lines_[line];
  if (moment < first.first) first = {moment, mappings};
}

const Mappings* ContendedMappings::Of(LineKey line) const {
  const auto found = lines_.find(line);
  return found != lines_.end() ? &found->second.second : nullptr;
}

void AccessTally::Add(const Placer& placer, const ThreadIndex& threads,
                      std::span<const Facts> all_facts) {
  samples_ += all_facts.size();
  for (size_t i = 0; i < all_facts.size(); ++i) {
    const Facts& facts = all_facts[i];
    if (facts.address == 0 || !facts.IsIn(View::kSharing)) continue;
    const PlacedSample& sample = placer.samples()[i];
    Counts& counts =
        accesses_[{facts.address, perfdata::Sample(*sample.raw->record).ip().value_or(0),
                   threads.NumberOf(sample), sample.place}];
    counts.loads += facts.Is(Flag::kLoad) ? 1 : 0;
    counts.stores += facts.Is(Flag::kStore) || facts.Is(Flag::kLocked) ? 1 : 0;
    counts.hits_modified += facts.Is(Flag::kHitModified) ? 1 : 0;
    counts.bytes = std::max(counts.bytes, facts.bytes);
    counts.is_locked |= facts.Is(Flag::kLocked);
    counts.has_own_ip |= !facts.has_stray_ip;
    counts.from_afar |= facts.Is(Flag::kHitModified) && !facts.Has(Caveat::kHitModifiedInOwnL3);
  }
}

void AccessTally::ListPlaces(std::span<KnownPlace* const> known, std::vector<KnownPlace*>& places) {
  is_listed_.resize(known.size());
  for (const auto& [who, counts] : accesses_) {
    if (!is_listed_[who.place]) places.push_back(known[who.place]);
    is_listed_[who.place] = true;
  }
}

SharingFinder::Line SharingFinder::LineOf(const Access& access) {
  return LineAt(access.thread.pid, access.data);
}

void SharingFinder::Merge(AccessTally& tally, std::span<KnownPlace* const> known,
                          const ThreadIndex& threads) {
  for (const auto& [who, counts] : tally.accesses_) {
    const Access access = {who.data, who.code, namer_.SiteOf(*known[who.place]),
                           threads[who.thread], counts};
    if (counts.hits_modified != 0) hits_modified_[LineOf(access)] += counts.hits_modified;
    if (counts.is_locked) {
      const int32_t first =
          first_lockers_.try_emplace(LineOf(access), access.thread.tid).first->second;
      if (first != access.thread.tid) hits_modified_.try_emplace(LineOf(access), 0);
    }
    accesses_.Add(access);
  }
  tally.accesses_.erase(tally.accesses_.begin(), tally.accesses_.end());  // It keeps its room.
  tally.samples_ = 0;
}

void SharingFinder::NameData(const ContendedMappings& mappings, std::span<KnownPlace* const> places,
                             Namer& namer) {
  const size_t first = std::exchange(named_accesses_, accesses_.size());
  if (hits_modified_.empty()) return;
  absl::flat_hash_map<Target, AccessTally::Counts> targets;
  const auto gather = [&](const Access& access) {
    if (!hits_modified_.contains(LineOf(access)) || mappings.Of(LineOf(access)) == nullptr) return;
    AccessTally::Counts& sum = targets[{LineOf(access).first, access.data, access.site}];
    sum.loads |= access.counts.loads;
    sum.has_own_ip |= access.counts.has_own_ip;
    sum.bytes = std::max(sum.bytes, access.counts.bytes);
  };
  if (!accesses_.ForEach(gather, first)) return;

  absl::flat_hash_map<const NamedSite*, uint32_t> numbers;
  for (uint32_t i = 0; i < places.size(); ++i) numbers.try_emplace(places[i]->site, i);
  DataFinder finder(namer);
  for (const auto& [target, sum] : targets) {
    const auto [pid, address, site] = target;
    const uint32_t number = numbers.at(site);
    const auto kind = sum.loads != 0 ? SampledAccess::Kind::kLoad : SampledAccess::Kind::kStore;
    data_.try_emplace(target,
                      finder.Find(number, places[number]->place, *mappings.Of(LineAt(pid, address)),
                                  {kind, sum.bytes, address, !sum.has_own_ip}));
  }
}

std::vector<ContendedLine> SharingFinder::Lines() const {
  if (hits_modified_.empty()) return {};
  std::vector<ContendedLine> lines;
  absl::flat_hash_map<Line, size_t> line_numbers;
  for (const auto& [line, hits] : hits_modified_) {
    line_numbers[line] = lines.size();
    lines.push_back({.pid = line.first,
                     .address = line.second,
                     .hits_modified = hits,
                     .has_weak_evidence = true});
  }
  absl::flat_hash_map<std::tuple<uint64_t, const Thread*, const Site*>, size_t> access_numbers;
  const bool is_whole = accesses_.ForEach([&](const Access& access) {
    const auto line = line_numbers.find(LineOf(access));
    if (line == line_numbers.end()) return;
    if (access.counts.from_afar) lines[line->second].has_weak_evidence = false;
    std::vector<LineAccess>& accesses = lines[line->second].accesses;
    const Thread* const thread = namer_.names().Intern(access.thread);
    const Site* const site = namer_.names().Moved(*access.site, access.code);
    const auto [entry, is_new] =
        access_numbers.try_emplace({access.data, thread, site}, accesses.size());
    if (is_new) {
      accesses.push_back({static_cast<int>(access.data % kLineBytes), 0, thread, site, 0, 0, 0});
      const auto named = data_.find(Target(line->first.first, access.data, access.site));
      if (named != data_.end()) accesses.back().data_site = named->second;
    }
    LineAccess& sum = accesses[entry->second];
    sum.bytes = std::max(sum.bytes, static_cast<int>(access.counts.bytes));
    sum.loads += access.counts.loads;
    sum.stores += access.counts.stores;
    sum.hits_modified += access.counts.hits_modified;
    sum.is_locked |= access.counts.is_locked;
  });
  for (ContendedLine& line : lines) {
    // If the disk failed, the accesses that are left may tell the wrong story.
    if (!is_whole) line.accesses.clear();
    line.sharing = Judge(line.accesses);
    if (ThreadsLockSameBytes(line.accesses)) line.has_weak_evidence = false;
    std::ranges::sort(line.accesses, {}, OrderOf);
  }
  std::erase_if(lines, [](const ContendedLine& one) {
    return one.hits_modified == 0 && one.has_weak_evidence;
  });
  std::ranges::sort(lines, {}, [](const ContendedLine& one) {
    return std::tuple(~one.hits_modified, one.address, one.pid);
  });
  return lines;
}

}  // namespace pmukit::ibs::internal
