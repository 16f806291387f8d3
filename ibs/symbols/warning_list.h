#ifndef PMUKIT_IBS_SYMBOLS_WARNING_LIST_H_
#define PMUKIT_IBS_SYMBOLS_WARNING_LIST_H_

#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

namespace pmukit::ibs::internal {

// Any thread may add to it. It is sorted, since threads come to the warnings in any order.
class WarningList {
 public:
  void Add(std::string warning) {
    const std::lock_guard lock(mutex_);
    warnings_.insert(std::move(warning));
  }

  std::vector<std::string> all() const {
    const std::lock_guard lock(mutex_);
    return {warnings_.begin(), warnings_.end()};
  }

 private:
  mutable std::mutex mutex_;
  std::set<std::string> warnings_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_WARNING_LIST_H_
