#include <algorithm>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/io/scratch_sorter.h"
#include "pmukit/ibs/profile/cache_line.h"
#include "pmukit/ibs/sharing/sharing_finder.h"
#include "pmukit/ibs/stream/data_finder.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {
namespace {

auto OrderOf(const LineAccess& one) {
  return std::tie(one.offset, one.thread->tid, one.site->address, *one.thread->name,
                  *one.thread->process_name, *one.site->function->name, one.loads, one.stores,
                  *one.site->function->binary, one.thread->pid, one.hits_modified, one.bytes);
}

}  // namespace

// Takes the entries of one line after another, and offers the contended ones to a ranking.
class SharingFinder::LineBuilder {
 public:
  LineBuilder(Namer& namer, RankedLines& ranked) : namer_(namer), ranked_(ranked), finder_(namer) {}

  void Add(const Entry& entry) {
    if (entry.line != key_ || entry.capture != capture_) sighting_.reset();
    if (entry.line != key_) EndLine();
    key_ = entry.line;
    capture_ = entry.capture;
    if (const Access* const access = std::get_if<Access>(&entry.what)) return Add(*access);
    if (sighting_) return;
    sighting_ = std::get<Sighting>(entry.what);
    line_.pid = sighting_->pid;
    line_.address = sighting_->address;
  }

  void EndLine() {
    const bool is_locked = ThreadsLockSameBytes(line_.accesses);
    if (line_.hits_modified != 0 || is_locked) {
      line_.has_weak_evidence = !is_locked && !from_afar_;
      ranked_.Offer(line_, [&] {
        NameData();
        FindLines();
        line_.sharing = Judge(line_.accesses);
        std::ranges::sort(line_.accesses, {}, OrderOf);
      });
    }
    line_.accesses.clear();
    line_.hits_modified = 0;
    from_afar_ = false;
    numbers_.clear();
    targets_.clear();
    sites_.clear();
  }

 private:
  // What one instruction did at one address, in all threads.
  struct Target {
    DataFinder::Region region;
    SampledAccess sampled = {.kind = SampledAccess::Kind::kStore, .has_stray_ip = true};
  };

  void Add(const Access& access) {
    const AccessTally::Counts& counts = access.counts;
    const auto offset = static_cast<int>(access.data % kLineBytes);
    const Thread* const thread = namer_.names().Intern(access.thread);
    const Site* const site = namer_.names().Moved(*access.site, access.code);
    const auto [number, is_new] = numbers_.try_emplace({offset, thread, site}, sites_.size());
    if (is_new) {
      line_.accesses.push_back({offset, 0, thread, site, 0, 0, 0});
      sites_.push_back(access.site);
    }
    LineAccess& sum = line_.accesses[number->second];
    sum.bytes = std::max<int>(sum.bytes, counts.bytes);
    sum.loads += counts.loads;
    sum.stores += counts.stores;
    sum.hits_modified += counts.hits_modified;
    sum.is_locked |= counts.is_locked;
    line_.hits_modified += counts.hits_modified;
    from_afar_ |= counts.from_afar;

    if (!sighting_ || namer_.symbols() == nullptr) return;
    SampledAccess& sampled = targets_.try_emplace({offset, access.site}, Target{sighting_->region})
                                 .first->second.sampled;
    if (counts.loads != 0) sampled.kind = SampledAccess::Kind::kLoad;
    sampled.bytes = std::max(sampled.bytes, counts.bytes);
    sampled.address = sighting_->address + offset;
    sampled.has_stray_ip &= !counts.has_own_ip;
  }

  // Reading lines is slow in a large binary, and few instructions touch a contended line.
  void FindLines() {
    for (size_t i = 0; i < sites_.size(); ++i) {
      if (sites_[i]->line != nullptr || sites_[i]->binary == nullptr) continue;
      const auto [line, is_new] = lines_.try_emplace(sites_[i]);
      if (is_new) line->second = namer_.LineOf(*sites_[i]);
      line_.accesses[i].site = namer_.names().WithLine(*line_.accesses[i].site, line->second);
    }
  }

  void NameData() {
    for (size_t i = 0; i < sites_.size(); ++i) {
      const auto found = targets_.find({line_.accesses[i].offset, sites_[i]});
      if (found == targets_.end()) continue;
      const Target& target = found->second;
      // A site has the first path of its module, and this process may have mapped another.
      const MappedBinary* binary = sites_[i]->binary;
      const MappedBinary* const image = target.region.image;
      if (image != nullptr && image->module == sites_[i]->module) binary = image;
      const Place place = {binary, sites_[i]->offset + (binary != nullptr ? binary->base : 0)};
      const uint32_t number =
          places_.try_emplace({binary, place.offset}, places_.size()).first->second;
      line_.accesses[i].data_site = finder_.Find(number, place, target.region, target.sampled);
      if (line_.accesses[i].bytes == 0) line_.accesses[i].bytes = WidthAt(place, target.sampled);
    }
  }

  // By the instruction. It is 0 if that is not known, or cannot have made the access.
  int WidthAt(const Place& place, const SampledAccess& sampled) {
    if (sampled.has_stray_ip) return 0;
    const bool is_load = sampled.kind == SampledAccess::Kind::kLoad;
    const auto [width, is_new] = widths_.try_emplace({place.binary, place.offset, is_load});
    if (is_new) {
      const pmukit::internal::Access access =
          DataOf(place.binary, namer_.symbols())->AccessAt(place.offset);
      if ((is_load ? access.loads : access.stores) && !access.repeats)
        width->second = access.use.bytes;
    }
    return width->second;
  }

  Namer& namer_;
  RankedLines& ranked_;
  DataFinder finder_;
  absl::flat_hash_map<std::pair<const MappedBinary*, uint64_t>, uint32_t> places_;
  absl::flat_hash_map<const NamedSite*, const Line*> lines_;
  absl::flat_hash_map<std::tuple<const MappedBinary*, uint64_t, bool>, int> widths_;

  LineKey key_;
  size_t capture_ = 0;
  std::optional<Sighting> sighting_;  // The first of this line and capture.
  ContendedLine line_;
  bool from_afar_ = false;
  std::vector<const NamedSite*> sites_;  // By access.
  absl::flat_hash_map<std::tuple<int, const Thread*, const Site*>, size_t> numbers_;
  absl::flat_hash_map<std::pair<int, const NamedSite*>, Target> targets_;
};

bool SharingFinder::Entry::operator<(const Entry& other) const {
  if (line != other.line) return line < other.line;
  const auto order_of = [](const Entry& one) {
    const Sighting* const sighting = std::get_if<Sighting>(&one.what);
    return std::tuple(one.capture, sighting != nullptr ? sighting->moment : Moment());
  };
  return order_of(*this) < order_of(other);
}

std::shared_ptr<const RankedLines> SharingFinder::Rank(size_t top) const {
  pmukit::internal::ScratchSorter<Entry> entries(most_bytes_held_);
  sightings_.ForEach(0, sightings_.size(), [&](const Entry& entry) { entries.Add(entry); });
  size_t first = 0;
  for (size_t capture = 0; capture < capture_ends_.size(); first = capture_ends_[capture++]) {
    accesses_.ForEach(first, capture_ends_[capture], [&](const Access& access) {
      const LineKey line(access.thread, access.data);
      if (may_be_contended_.MayHave(line)) entries.Add({line, capture, access});
    });
  }
  entries.Close();
  const auto ranked = std::make_shared<RankedLines>(top, most_bytes_held_);
  LineBuilder builder(namer_, *ranked);
  entries.ForEach([&](const Entry& entry) {
    builder.Add(entry);
    return true;
  });
  builder.EndLine();
  ranked->Close();
  return ranked;
}

}  // namespace pmukit::ibs::internal
