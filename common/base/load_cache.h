#ifndef PMUKIT_COMMON_BASE_LOAD_CACHE_H_
#define PMUKIT_COMMON_BASE_LOAD_CACHE_H_

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>

namespace pmukit::internal {

// Values that take long to load. Any thread may use it. Several keys load at once, and whoever
// wants one that is being loaded waits for it. It keeps at least the last `capacity` keys that were
// asked for, and at most twice as many.
template <typename Key, typename Value>
class LoadCache {
 public:
  explicit LoadCache(size_t capacity) : capacity_(capacity) {}

  Value Get(const Key& key, auto load) {
    const std::shared_ptr<Slot> slot = SlotOf(key);
    const std::lock_guard lock(slot->mutex);
    if (!slot->value) slot->value.emplace(load());
    return *slot->value;
  }

 private:
  struct Slot {
    std::mutex mutex;
    std::optional<Value> value;
  };

  std::shared_ptr<Slot> SlotOf(const Key& key) {
    const std::lock_guard lock(mutex_);
    if (const auto found = recent_.find(key); found != recent_.end()) return found->second;
    if (recent_.size() == capacity_) older_ = std::exchange(recent_, {});
    const auto old = older_.extract(key);
    return recent_.emplace(key, old ? old.mapped() : std::make_shared<Slot>()).first->second;
  }

  const size_t capacity_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<Slot>> recent_;
  std::map<Key, std::shared_ptr<Slot>> older_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BASE_LOAD_CACHE_H_
