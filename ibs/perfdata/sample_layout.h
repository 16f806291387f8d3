#ifndef PMUKIT_IBS_PERFDATA_SAMPLE_LAYOUT_H_
#define PMUKIT_IBS_PERFDATA_SAMPLE_LAYOUT_H_

#include <linux/perf_event.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "pmukit/common/base/endian.h"

namespace pmukit::ibs::perfdata {

// The PERF_SAMPLE_* fields, in the order in which a sample record holds them.
enum class SampleField : uint8_t {
  kIdentifier,
  kIp,
  kTid,
  kTime,
  kAddr,
  kId,
  kStreamId,
  kCpu,
  kPeriod,
  kRead,
  kCallchain,
  kRaw,
  kBranchStack,
  kRegsUser,
  kStackUser,
  kWeight,  // PERF_SAMPLE_WEIGHT or PERF_SAMPLE_WEIGHT_STRUCT.
  kDataSrc,
  kTransaction,
  kRegsIntr,
  kPhysAddr,
  kCgroup,
  kDataPageSize,
  kCodePageSize,
  kAux,
};

namespace internal {

inline constexpr size_t kRecordHeaderSize = 8;

// Finds the fields in the sample records of one event. `record` includes the record's header.
class SampleLayout {
 public:
  explicit SampleLayout(const perf_event_attr& attr);

  bool Has(SampleField field) const { return SlotOf(field).present; }

  // False if the event asks for fields that are newer than this code. They follow the known ones.
  bool knows_all_fields() const { return knows_all_fields_; }

  // These read nothing outside `record`. The results are beyond its size if it is too short.
  size_t Start(SampleField field, std::string_view record) const {
    return HasFixedStart(field) ? FixedStart(field) : QuickOffset(SlotOf(field), record);
  }
  size_t End(SampleField field, std::string_view record) const {
    return QuickOffset(slots_[static_cast<size_t>(field) + 1], record);
  }
  size_t TotalSize(std::string_view record) const {
    if (raw_alone_varies_ && slots_.back().fixed_bytes + size_t{8} <= record.size()) [[likely]] {
      return slots_.back().fixed_bytes + RawSize(&record[FixedStart(SampleField::kRaw)]);
    }
    return QuickOffset(slots_.back(), record);
  }

  // Whether Start() is the same in every record, as it always is for the fields up to kPeriod.
  bool HasFixedStart(SampleField field) const { return SlotOf(field).variable_count == 0; }
  size_t FixedStart(SampleField field) const { return SlotOf(field).fixed_bytes; }

  // How far before the end of any other record its time and its event id start; 0 for none.
  size_t time_from_end() const { return time_from_end_; }
  size_t id_from_end() const { return id_from_end_; }

 private:
  static constexpr size_t kFieldCount = static_cast<size_t>(SampleField::kAux) + 1;
  static constexpr size_t kTooLong = 1 << 20;

  // What precedes a field: so many bytes of fixed fields, and the first few of `variables_`.
  struct Slot {
    uint16_t fixed_bytes = 0;
    uint8_t variable_count = 0;
    bool present = false;
  };

  const Slot& SlotOf(SampleField field) const { return slots_[static_cast<size_t>(field)]; }

  static size_t RawSize(const char* field) {
    return size_t{4} + pmukit::internal::LoadLittle<uint32_t>(field);
  }

  // Offset, without a call where only a call chain, or that and raw data, precede the field.
  size_t QuickOffset(const Slot& slot, std::string_view record) const {
    const size_t chain = FixedStart(SampleField::kCallchain);
    if (slot.variable_count - size_t{1} >= quick_variables_ || chain + 8 > record.size()) {
      return Offset(slot, record);
    }
    const auto depth = pmukit::internal::LoadLittle<uint64_t>(&record[chain]);
    if (depth >= kTooLong) return kTooLong;
    const size_t chain_size = 8 * (1 + depth);
    if (slot.variable_count == 1) return slot.fixed_bytes + chain_size;
    if (chain + chain_size + 8 > record.size()) return kTooLong;
    return slot.fixed_bytes + chain_size + RawSize(&record[chain + chain_size]);
  }

  size_t Offset(const Slot& slot, std::string_view record) const;
  // The size of a variable field follows from its first word.
  size_t VariableSize(SampleField field, const char* start) const;

  std::array<Slot, kFieldCount + 1> slots_ = {};
  std::array<SampleField, kFieldCount> variables_ = {};
  uint64_t read_format_;
  uint64_t branch_sample_type_;
  size_t user_register_count_;
  size_t interrupt_register_count_;
  size_t time_from_end_ = 0;
  size_t id_from_end_ = 0;
  bool knows_all_fields_ = true;
  bool raw_alone_varies_ = false;
  uint8_t quick_variables_ = 0;
};

}  // namespace internal
}  // namespace pmukit::ibs::perfdata

#endif  // PMUKIT_IBS_PERFDATA_SAMPLE_LAYOUT_H_
