#ifndef PMUKIT_IBS_PERFDATA_SAMPLE_H_
#define PMUKIT_IBS_PERFDATA_SAMPLE_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "pmukit/common/base/endian.h"
#include "pmukit/ibs/perfdata/record.h"
#include "pmukit/ibs/perfdata/sample_layout.h"

namespace pmukit::ibs::perfdata {

// The fields of a sample record from a Reader, which has checked that they fit. A field that the
// event did not record is absent. This and the views that it returns live as long as the record.
class Sample {
 public:
  // Needs record.is_sample().
  explicit Sample(const Record& record) : record_(&record) {}

  const Record& record() const { return *record_; }
  const Event& event() const { return *record_->event; }

  std::optional<uint64_t> ip() const { return Fixed<uint64_t>(SampleField::kIp); }
  std::optional<int32_t> pid() const { return Fixed<int32_t>(SampleField::kTid); }
  std::optional<int32_t> tid() const { return Fixed<int32_t>(SampleField::kTid, 4); }
  std::optional<uint64_t> time() const { return Fixed<uint64_t>(SampleField::kTime); }
  std::optional<uint64_t> addr() const { return Fixed<uint64_t>(SampleField::kAddr); }
  std::optional<uint32_t> cpu() const { return Fixed<uint32_t>(SampleField::kCpu); }
  std::optional<uint64_t> period() const { return Fixed<uint64_t>(SampleField::kPeriod); }

  // The bytes of PERF_SAMPLE_RAW after their size. Empty if the event has none.
  std::string_view raw() const {
    if (!layout().Has(SampleField::kRaw)) return {};
    const char* const start = record_->data + layout().Start(SampleField::kRaw, record_->bytes());
    return {start + 4, pmukit::internal::LoadLittle<uint32_t>(start)};
  }

  // Any field's bytes, as perf_event_open(2) lays them out. Empty if the event has none.
  std::string_view Bytes(SampleField field) const {
    const size_t start = layout().Start(field, record_->bytes());
    return {record_->data + start, layout().End(field, record_->bytes()) - start};
  }

  // One 64-bit word of any field. A call chain, for one, is its length and then its entries.
  std::optional<uint64_t> Word(SampleField field, size_t index = 0) const {
    const std::string_view bytes = Bytes(field);
    if (index >= bytes.size() / 8) return std::nullopt;
    return pmukit::internal::LoadLittle<uint64_t>(&bytes[8 * index]);
  }

 private:
  const internal::SampleLayout& layout() const { return record_->event->layout; }

  template <typename T>
  std::optional<T> Fixed(SampleField field, size_t skip = 0) const {
    if (!layout().Has(field)) return std::nullopt;
    return pmukit::internal::LoadLittle<T>(record_->data + layout().FixedStart(field) + skip);
  }

  const Record* record_;
};

namespace internal {

// In a call chain, it stands before a cookie, in place of the user's part.
inline constexpr uint64_t kDeferredMarker = -640;

inline std::optional<uint64_t> DeferredCookieOf(std::string_view chain) {
  using pmukit::internal::LoadLittle;
  if (chain.size() < 24 || LoadLittle<uint64_t>(&chain[chain.size() - 16]) != kDeferredMarker) {
    return std::nullopt;
  }
  return LoadLittle<uint64_t>(&chain[chain.size() - 8]);
}

}  // namespace internal
}  // namespace pmukit::ibs::perfdata

#endif  // PMUKIT_IBS_PERFDATA_SAMPLE_H_
