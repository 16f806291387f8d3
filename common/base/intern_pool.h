#ifndef PMUKIT_COMMON_BASE_INTERN_POOL_H_
#define PMUKIT_COMMON_BASE_INTERN_POOL_H_

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <mutex>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/hash/hash.h"

namespace pmukit::internal {

// Keeps one value for each key, at an address that never changes. Any thread may use it.
// `KeyOf()(value)` gives a value's key. If values have an `id`, each gets a small one of its own.
template <typename Value, typename KeyOf>
class InternPool {
 public:
  // Copies `value` unless one with its key is there. It may be of any type that KeyOf takes.
  Value* Intern(const auto& value) {
    const auto key = KeyOf()(value);
    const Wanted<decltype(key)> wanted = {absl::HashOf(key), key};
    Shard& shard = shards_[wanted.hash >> (64 - kShardBits)];
    const std::lock_guard lock(shard.mutex);
    if (const auto found = shard.slots.find(wanted); found != shard.slots.end()) {
      return found->value;
    }
    Value& kept = shard.values.emplace_back(value);
    if constexpr (requires { kept.id; }) {
      kept.id = shard.values.size() << kShardBits | (&shard - shards_.data());
    }
    return shard.slots.insert({wanted.hash, &kept}).first->value;
  }

  // All values, each at the index of its id. No thread may be adding any.
  std::vector<const Value*> ById() const {
    std::vector<const Value*> all;
    for (const Shard& shard : shards_) {
      all.resize(std::max(all.size(), (shard.values.size() + 1) << kShardBits));
      for (const Value& value : shard.values) all[value.id] = &value;
    }
    return all;
  }

 private:
  static constexpr int kShardBits = 4;

  // It has the hash, so that growing reads no value.
  struct Slot {
    size_t hash;
    Value* value;
  };
  template <typename Key>
  struct Wanted {
    size_t hash;
    Key& key;
  };
  struct Hash {
    using is_transparent = void;
    size_t operator()(const auto& one) const { return one.hash; }
  };
  struct Equal {
    using is_transparent = void;
    bool operator()(const Slot& a, const Slot& b) const { return a.value == b.value; }
    template <typename Key>
    bool operator()(const Slot& slot, const Wanted<Key>& wanted) const {
      return slot.hash == wanted.hash && KeyOf()(*slot.value) == wanted.key;
    }
  };
  struct alignas(64) Shard {
    std::mutex mutex;
    absl::flat_hash_set<Slot, Hash, Equal> slots;
    std::deque<Value> values;
  };

  std::array<Shard, 1 << kShardBits> shards_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_INTERN_POOL_H_
