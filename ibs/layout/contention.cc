#include "pmukit/ibs/layout/contention.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <utility>

#include "pmukit/ibs/profile/cache_line.h"

namespace pmukit::ibs::internal {
namespace {

// A thread that sets an object up, and hands it to another, is not sampled so often at one address.
constexpr uint64_t kFewestRepeats = 3;
// A thread writes an address only if one in so many of its accesses is that thread's store.
constexpr uint64_t kMostAccessesPerStore = 100;
constexpr int64_t kFewestHitsModified = 8;

using Threads = std::set<int32_t>;
using Address = std::pair<int64_t, uint64_t>;  // With its process.

// The steady use of one address.
struct Spot {
  size_t field;
  std::optional<uint64_t> object;
  uint64_t samples = 0;
  bool hit_modified = false;
  Threads writers = {};
  Threads users = {};         // The writers too.
  Threads ever_writers = {};  // Steady or not.
  Threads lockers = {};
};
using Spots = std::map<Address, Spot>;

Spots SpotsOf(std::span<const ObjectAccess> accesses) {
  struct Counts {
    uint64_t samples = 0;
    uint64_t stores = 0;
    bool hit_modified = false;
  };
  Spots spots;
  std::map<std::pair<Address, int32_t>, Counts> by_thread;
  for (const ObjectAccess& access : accesses) {
    const Address address = {access.pid, access.address};
    Spot& spot = spots.try_emplace(address, Spot{access.field, access.object}).first->second;
    ++spot.samples;
    if (access.is_locked) spot.lockers.insert(access.tid);
    Counts& counts = by_thread[{address, access.tid}];
    ++counts.samples;
    counts.stores += access.is_store ? 1 : 0;
    counts.hit_modified |= access.hit_modified;
  }
  for (const auto& [who, counts] : by_thread) {
    Spot& spot = spots.at(who.first);
    spot.hit_modified |= counts.hit_modified;
    if (counts.samples >= kFewestRepeats || counts.hit_modified) spot.users.insert(who.second);
    if (counts.stores != 0) spot.ever_writers.insert(who.second);
    if (counts.stores >= kFewestRepeats && counts.stores * kMostAccessesPerStore >= spot.samples) {
      spot.writers.insert(who.second);
    }
  }
  return spots;
}

// Whether the threads of a pool, which write `pooled`, seem to write `other` too. Samples miss
// some.
bool Joins(const Spot& pooled, const Spot& other) {
  const auto in_pool = [&](int32_t thread) { return pooled.writers.contains(thread); };
  return pooled.writers.size() > 1 && other.ever_writers.size() > 1 &&
         std::ranges::any_of(other.ever_writers, in_pool);
}

// What the same threads write, such as a lock and its data, is best left together.
bool HaveSameWriters(const Spot& a, const Spot& b) {
  return a.writers == b.writers || Joins(a, b) || Joins(b, a);
}

bool Disturbs(const Spot& written, const Spot& used) {
  if (written.writers.empty() || used.users.empty() || HaveSameWriters(written, used)) return false;
  return written.writers.size() > 1 || used.users != written.writers;
}

class Finder {
 public:
  // With `is_folded`, all objects lie at address 0, and only a HITM shows that threads met.
  Finder(const StructShape& shape, std::span<const ObjectAccess> accesses, bool is_folded)
      : shape_(shape), spots_(SpotsOf(accesses)), is_folded_(is_folded) {}

  Contention Find() && {
    for (const auto& [address, spot] : spots_) {
      found_.is_proven |= spot.hit_modified || spot.lockers.size() > 1;
      if (spot.writers.size() > 1 && Counts(spot)) found_.truly_shared.insert(spot.field);
      if (spot.writers.empty()) continue;
      const Address line = {address.first, address.second / kLineBytes * kLineBytes};
      for (const Spot* const other : SpotsIn(line, kLineBytes)) Judge(spot, *other, address.first);
    }
    found_.teams.resize(shape_.fields.size());
    if (const std::optional<Address> object = MostTellingObject()) FormTeams(*object);
    return std::move(found_);
  }

 private:
  bool Counts(const Spot& used) const { return !is_folded_ || used.hit_modified; }

  std::vector<const Spot*> SpotsIn(Address start, uint64_t bytes) const {
    std::vector<const Spot*> spots;
    for (auto next = spots_.lower_bound(start);
         next != spots_.end() && next->first.first == start.first &&
         next->first.second - start.second < bytes;
         ++next) {
      spots.push_back(&next->second);
    }
    return spots;
  }

  void Judge(const Spot& written, const Spot& used, int64_t pid) {
    if (!Disturbs(written, used) || !Counts(used)) return;
    if (written.object && used.object && written.object != used.object) {
      found_.across_objects.insert(written.field);
    } else if (written.field == used.field) {
      found_.divided.insert(written.field);
    } else {
      found_.disturbing.insert(written.field);
      found_.disturbed.insert(used.field);
      if (const auto object = written.object ? written.object : used.object) {
        troubled_.insert({pid, *object});
      }
    }
  }

  // Of those that several threads use and one writes, the busiest, and if possible a troubled one.
  std::optional<Address> MostTellingObject() const {
    struct Use {
      uint64_t samples = 0;
      bool is_written = false;
      Threads users;
    };
    std::map<Address, Use> objects;
    for (const auto& [address, spot] : spots_) {
      if (!spot.object) continue;
      Use& use = objects[{address.first, *spot.object}];
      use.samples += spot.samples;
      use.is_written |= !spot.writers.empty();
      use.users.insert(spot.users.begin(), spot.users.end());
    }
    std::optional<Address> best;
    std::pair<bool, uint64_t> best_rank = {};
    for (const auto& [object, use] : objects) {
      const std::pair rank(troubled_.contains(object), use.samples);
      const bool is_shared = rank.first || (use.is_written && use.users.size() > 1);
      if (is_shared && rank > best_rank) std::tie(best, best_rank) = std::pair(object, rank);
    }
    return best;
  }

  void FormTeams(Address object) {
    std::map<size_t, Spot> fields;
    for (const Spot* const spot : SpotsIn(object, shape_.size)) {
      Spot& field = fields.try_emplace(spot->field, *spot).first->second;
      field.writers.insert(spot->writers.begin(), spot->writers.end());
      field.users.insert(spot->users.begin(), spot->users.end());
      field.ever_writers.insert(spot->ever_writers.begin(), spot->ever_writers.end());
    }
    std::vector<const Spot*> leaders;  // Of the teams from 1.
    const auto team_where = [&](auto suits) {
      const auto found = std::ranges::find_if(leaders, suits);
      return found != leaders.end() ? found - leaders.begin() + 1 : 0;
    };
    for (const bool is_written : {true, false}) {
      for (const auto& [field, spot] : fields) {
        const Spot& use = spot;
        if (use.writers.empty() == is_written) continue;
        // What one thread alone reads can lie with what it alone writes.
        found_.teams[field] = team_where([&](const Spot* leader) {
          return HaveSameWriters(*leader, use) ||
                 (use.users.size() == 1 && use.users == leader->writers);
        });
        if (found_.teams[field] != 0 || !is_written) continue;
        leaders.push_back(&use);
        found_.teams[field] = leaders.size();
      }
    }
  }

  const StructShape& shape_;
  const Spots spots_;
  const bool is_folded_;
  std::set<Address> troubled_;  // Objects.
  Contention found_;
};

}  // namespace

Contention FindContention(const StructShape& shape, const StructUse& use) {
  Contention found = Finder(shape, use.accesses, false).Find();
  const bool found_any = std::ranges::any_of(found.teams, [](size_t team) { return team != 0; }) ||
                         !found.divided.empty() || !found.across_objects.empty();
  if (found_any ||
      std::ranges::count(use.accesses, true, &ObjectAccess::hit_modified) < kFewestHitsModified) {
    return found;
  }
  // Threads meet, but in so many objects that none was sampled often.
  std::vector<ObjectAccess> folded = use.accesses;
  for (ObjectAccess& access : folded) {
    access.pid = 0;
    access.address = shape.fields[access.field].bit_offset / 8;
    access.object = 0;
  }
  return Finder(shape, folded, true).Find();
}

}  // namespace pmukit::ibs::internal
