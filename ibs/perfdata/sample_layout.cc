#include "pmukit/ibs/perfdata/sample_layout.h"

#include <algorithm>
#include <bit>

#include "pmukit/ibs/perfdata/format.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

// Flags are numbered here where the build machine's kernel headers may be too old to name them.
constexpr uint64_t kSampleAux = 1 << 20;
constexpr uint64_t kSampleCgroup = 1 << 21;
constexpr uint64_t kSampleDataPageSize = 1 << 22;
constexpr uint64_t kSampleCodePageSize = 1 << 23;
constexpr uint64_t kSampleWeightStruct = 1 << 24;
constexpr uint64_t kBranchHardwareIndex = 1 << 17;
constexpr uint64_t kBranchCounters = 1 << 19;

struct FieldFormat {
  uint64_t flags;
  bool variable = false;  // Otherwise it is one word.
};

// Indexed by SampleField.
constexpr FieldFormat kFormats[] = {
    {PERF_SAMPLE_IDENTIFIER},
    {PERF_SAMPLE_IP},
    {PERF_SAMPLE_TID},
    {PERF_SAMPLE_TIME},
    {PERF_SAMPLE_ADDR},
    {PERF_SAMPLE_ID},
    {PERF_SAMPLE_STREAM_ID},
    {PERF_SAMPLE_CPU},
    {PERF_SAMPLE_PERIOD},
    {PERF_SAMPLE_READ, true},
    {PERF_SAMPLE_CALLCHAIN, true},
    {PERF_SAMPLE_RAW, true},
    {PERF_SAMPLE_BRANCH_STACK, true},
    {PERF_SAMPLE_REGS_USER, true},
    {PERF_SAMPLE_STACK_USER, true},
    {PERF_SAMPLE_WEIGHT | kSampleWeightStruct},
    {PERF_SAMPLE_DATA_SRC},
    {PERF_SAMPLE_TRANSACTION},
    {PERF_SAMPLE_REGS_INTR, true},
    {PERF_SAMPLE_PHYS_ADDR},
    {kSampleCgroup},
    {kSampleDataPageSize},
    {kSampleCodePageSize},
    {kSampleAux, true},
};

size_t CountOf(uint64_t set, uint64_t wanted) { return std::popcount(set & wanted); }

}  // namespace

SampleLayout::SampleLayout(const perf_event_attr& attr)
    : read_format_(attr.read_format),
      branch_sample_type_(attr.branch_sample_type),
      user_register_count_(std::popcount<uint64_t>(attr.sample_regs_user)),
      interrupt_register_count_(std::popcount<uint64_t>(attr.sample_regs_intr)) {
  static_assert(std::size(kFormats) == kFieldCount);
  const uint64_t type = attr.sample_type;
  uint64_t unknown = type;
  Slot next = {.fixed_bytes = kRecordHeaderSize};
  for (size_t i = 0; i < kFieldCount; ++i) {
    unknown &= ~kFormats[i].flags;
    slots_[i] = next;
    slots_[i].present = (type & kFormats[i].flags) != 0;
    if (!slots_[i].present) continue;
    if (kFormats[i].variable) {
      variables_[next.variable_count++] = static_cast<SampleField>(i);
    } else {
      next.fixed_bytes += 8;
    }
  }
  slots_.back() = next;
  knows_all_fields_ = unknown == 0;
  raw_alone_varies_ = next.variable_count == 1 && Has(SampleField::kRaw);
  if (Has(SampleField::kCallchain) && HasFixedStart(SampleField::kCallchain)) {
    quick_variables_ = Has(SampleField::kRaw) ? 2 : 1;
  }

  // Other records end in TID, TIME, ID, STREAM_ID, CPU and IDENTIFIER.
  if (attr.sample_id_all == 0) return;
  const size_t from_id = 8 * CountOf(type, PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID |
                                               PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER);
  if (Has(SampleField::kTime)) time_from_end_ = from_id + 8;
  if (Has(SampleField::kId)) id_from_end_ = from_id;
  if (Has(SampleField::kIdentifier)) id_from_end_ = 8;
}

[[gnu::flatten]] size_t SampleLayout::Offset(const Slot& slot, std::string_view record) const {
  size_t variable_bytes = 0;
  for (size_t i = 0; i < slot.variable_count; ++i) {
    const size_t start = SlotOf(variables_[i]).fixed_bytes + variable_bytes;
    if (start + 8 > record.size()) return kTooLong;
    variable_bytes += VariableSize(variables_[i], &record[start]);
  }
  return slot.fixed_bytes + variable_bytes;
}

size_t SampleLayout::VariableSize(SampleField field, const char* start) const {
  const size_t count = std::min<uint64_t>(pmukit::internal::LoadLittle<uint64_t>(start), kTooLong);
  if (field == SampleField::kCallchain) return 8 * (1 + count);
  if (field == SampleField::kRaw) return RawSize(start);
  switch (field) {
    case SampleField::kRead: {
      const size_t times =
          CountOf(read_format_, PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING);
      const size_t per_event = 1 + CountOf(read_format_, PERF_FORMAT_ID | kFormatLost);
      const bool group = (read_format_ & PERF_FORMAT_GROUP) != 0;
      return 8 * (times + (group ? 1 + (count * per_event) : per_event));
    }
    case SampleField::kBranchStack:
      return 8 * (1 + CountOf(branch_sample_type_, kBranchHardwareIndex) +
                  count * (3 + CountOf(branch_sample_type_, kBranchCounters)));
    case SampleField::kRegsUser:  // The first word is the ABI, or 0 if no registers follow.
      return 8 * (1 + (count == 0 ? 0 : user_register_count_));
    case SampleField::kRegsIntr:
      return 8 * (1 + (count == 0 ? 0 : interrupt_register_count_));
    case SampleField::kStackUser:  // The size in use follows the bytes, if there are any.
      return count == 0 ? 8 : 16 + count;
    default:
      return 8 + count;
  }
}

}  // namespace pmukit::ibs::perfdata::internal
