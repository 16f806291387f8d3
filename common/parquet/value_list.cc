#include "pmukit/common/parquet/value_list.h"

namespace pmukit::internal::parquet {
namespace {

// So few that every column's dictionary stays in the cache.
constexpr size_t kMostNumbered = 4096;

}  // namespace

ValueList::ValueList(bool may_be_numbered, size_t usual_count)
    : may_be_numbered_(may_be_numbered), usual_count_(usual_count) {
  Clear();
}

void ValueList::Clear() {
  is_numbered_ = may_be_numbered_;
  numbered_.Reset(kMostNumbered, usual_count_);
  plain_.clear();
}

void ValueList::StopNumbering() {
  is_numbered_ = false;
  plain_.reserve(usual_count_);
  for (const uint16_t index : numbered_.indexes()) plain_.push_back(numbered_.entries()[index]);
}

void ValueList::Append(const Values& values, size_t first, size_t count) {
  if (count == 0) return;
  if (values.are_all_equal()) {
    if (is_numbered_ && numbered_.AddRepeated(values.stored.front(), count)) return;
    if (plain_.empty()) StopNumbering();
    plain_.insert(plain_.end(), count, values.stored.front());
    return;
  }
  std::span<const uint64_t> rest = values.stored.subspan(first, count);
  if (is_numbered_) rest = rest.subspan(numbered_.Add(rest));
  if (rest.empty()) return;
  if (plain_.empty()) StopNumbering();
  plain_.insert(plain_.end(), rest.begin(), rest.end());
}

}  // namespace pmukit::internal::parquet
