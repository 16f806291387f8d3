#include "pmukit/ibs/preload/frame_rule.h"

#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstring>
#include <optional>
#include <span>

namespace pmukit::ibs::internal::heap {
namespace {

// DWARF's numbers of registers.
constexpr uint64_t kRbp = 6;
constexpr uint64_t kRsp = 7;
constexpr uint64_t kReturnAddress = 16;
constexpr uint64_t kNoRegister = UINT64_MAX;

// DW_CFA_*. The last three have an operand in their low six bits.
enum Operation : uint8_t {
  kNop = 0x00,
  kAdvance1 = 0x02,
  kAdvance2 = 0x03,
  kAdvance4 = 0x04,
  kOffsetExtended = 0x05,
  kRestoreExtended = 0x06,
  kUndefined = 0x07,
  kSameValue = 0x08,
  kRegister = 0x09,
  kRememberState = 0x0a,
  kRestoreState = 0x0b,
  kDefine = 0x0c,
  kDefineRegister = 0x0d,
  kDefineOffset = 0x0e,
  kDefineExpression = 0x0f,
  kExpression = 0x10,
  kOffsetSigned = 0x11,
  kDefineSigned = 0x12,
  kDefineOffsetSigned = 0x13,
  kValueExpression = 0x16,
  kArgumentsSize = 0x2e,
  kAdvance = 0x40,
  kOffset = 0x80,
  kRestore = 0xc0,
};

struct Bytes {
  template <typename T>
  T Take() {
    T value;
    std::memcpy(&value, at, sizeof value);
    at += sizeof value;
    return value;
  }
  uint64_t Unsigned() {
    uint64_t value = 0;
    for (unsigned shift = 0;; shift += 7) {
      value |= uint64_t{*at & 0x7fU} << shift % 64;
      if (*at++ < 0x80) return value;
    }
  }
  int64_t Signed() {
    const uint8_t* const start = at;
    const uint64_t value = Unsigned();
    const ptrdiff_t spare = std::max<ptrdiff_t>(64 - (7 * (at - start)), 0);
    return static_cast<int64_t>(value << spare) >> spare;
  }
  // By the size in a DW_EH_PE_* encoding.
  uint64_t Encoded(uint8_t encoding) {
    if (encoding % 8 == 1) return Unsigned();
    if (encoding % 8 == 2) return Take<uint16_t>();
    return encoding % 8 == 3 ? Take<uint32_t>() : Take<uint64_t>();
  }
  void SkipBlock() {
    const uint64_t size = Unsigned();
    at += size;
  }
  // Reads the length of a CIE or an FDE.
  void EnterEntry() {
    const auto size = Take<uint32_t>();
    end = at + size;
  }

  const uint8_t* at;
  const uint8_t* end = nullptr;
};

// A CIE: what the descriptions of many functions share.
struct Common {
  uint64_t code_unit = 1;
  int64_t data_unit = 0;
  uint8_t encoding = 0;
  bool has_augmentation = false;
  Bytes instructions = {};
};

std::optional<Common> ReadCommon(Bytes bytes) {
  bytes.EnterEntry();
  bytes.at += sizeof(uint32_t) + 1;  // Its id and version.
  const uint8_t* letter = bytes.at;
  while (bytes.Take<char>() != 0) continue;
  Common common = {.code_unit = bytes.Unsigned(), .data_unit = bytes.Signed()};
  if (bytes.Unsigned() != kReturnAddress) return std::nullopt;
  common.instructions = bytes;
  if (*letter == 0) return common;
  if (*letter != 'z') return std::nullopt;
  common.has_augmentation = true;
  common.instructions.SkipBlock();
  bytes.Unsigned();
  while (*++letter != 0) {
    if (*letter != 'R' && *letter != 'P' && *letter != 'L') return std::nullopt;  // As of a signal.
    const auto encoding = bytes.Take<uint8_t>();
    if (*letter == 'R') common.encoding = encoding;
    if (*letter == 'P') bytes.Encoded(encoding);
  }
  return common;
}

// Runs call frame instructions up to one place in a function.
class Interpreter {
 public:
  Interpreter(const Common& common, uint64_t place) : common_(common), place_(place) {}

  FrameRule RuleBy(Bytes instructions) {
    if (!Run(common_.instructions)) return {};
    first_ = row_;
    if (!Run(instructions) || row_.return_address != -8 || row_.frame_pointer == kLost ||
        (row_.base != kRsp && row_.base != kRbp)) {
      return {};
    }
    return {row_.base == kRsp ? FrameRule::Base::kStackPointer : FrameRule::Base::kFramePointer,
            row_.end, row_.frame_pointer};
  }

 private:
  static constexpr int64_t kLost = 1;  // In place of an offset.

  struct Row {
    uint64_t base = kNoRegister;
    int64_t end = 0;
    int64_t frame_pointer = 0;
    int64_t return_address = kLost;
  };

  bool Run(Bytes bytes) {
    while (bytes.at < bytes.end && location_ <= place_) {
      const auto code = bytes.Take<uint8_t>();
      if (!(code >= kAdvance ? RunShort(code, bytes) : RunLong(code, bytes))) return false;
    }
    return true;
  }

  bool RunShort(uint8_t code, Bytes& bytes) {
    const uint64_t operand = code % kAdvance;
    if (code >= kRestore) return Restore(operand);
    return code >= kOffset ? Save(operand, Scaled(bytes.Unsigned())) : Advance(operand);
  }

  bool RunLong(uint8_t code, Bytes& bytes) {
    switch (code) {
      case kNop:
        return true;
      case kAdvance1:
        return Advance(bytes.Take<uint8_t>());
      case kAdvance2:
        return Advance(bytes.Take<uint16_t>());
      case kAdvance4:
        return Advance(bytes.Take<uint32_t>());
      case kRememberState:
        if (depth_ == remembered_.size()) return false;
        remembered_[depth_++] = row_;
        return true;
      case kRestoreState:
        if (depth_ == 0) return false;
        row_ = remembered_[--depth_];
        return true;
      case kDefineOffset:
        return Define(row_.base, static_cast<int64_t>(bytes.Unsigned()));
      case kDefineOffsetSigned:
        return Define(row_.base, Scaled(bytes.Signed()));
      case kDefineExpression:
        bytes.SkipBlock();
        return Define(kNoRegister, 0);
      default:
        return RunOnRegister(code, bytes.Unsigned(), bytes);
    }
  }

  bool RunOnRegister(uint8_t code, uint64_t number, Bytes& bytes) {
    switch (code) {
      case kDefine:
        return Define(number, static_cast<int64_t>(bytes.Unsigned()));
      case kDefineSigned:
        return Define(number, Scaled(bytes.Signed()));
      case kDefineRegister:
        return Define(number, row_.end);
      case kOffsetExtended:
        return Save(number, Scaled(bytes.Unsigned()));
      case kOffsetSigned:
        return Save(number, Scaled(bytes.Signed()));
      case kRestoreExtended:
        return Restore(number);
      case kSameValue:
        return Save(number, 0);
      case kUndefined:
        return Save(number, kLost);
      case kRegister:
        bytes.Unsigned();
        return Save(number, kLost);
      case kExpression:
      case kValueExpression:
        bytes.SkipBlock();
        return Save(number, kLost);
      default:
        return code == kArgumentsSize;
    }
  }

  int64_t Scaled(auto units) const { return static_cast<int64_t>(units) * common_.data_unit; }
  bool Advance(uint64_t units) {
    location_ += units * common_.code_unit;
    return true;
  }
  bool Define(uint64_t base, int64_t end) {
    row_.base = base;
    row_.end = end;
    return true;
  }
  bool Save(uint64_t number, int64_t offset) {
    if (number == kRbp) row_.frame_pointer = offset;
    if (number == kReturnAddress) row_.return_address = offset;
    return true;
  }
  bool Restore(uint64_t number) {
    return Save(number, number == kRbp ? first_.frame_pointer : first_.return_address);
  }

  const Common& common_;
  const uint64_t place_;
  uint64_t location_ = 0;
  Row row_;
  Row first_;
  std::array<Row, 4> remembered_;
  size_t depth_ = 0;
};

// Of the table in .eh_frame_hdr, from whose start both are counted.
struct IndexEntry {
  int32_t function;
  int32_t description;
};

std::span<const IndexEntry> EntriesOf(const uint8_t* index) {
  // Version 1, with the encodings that every linker uses.
  constexpr std::array<uint8_t, 4> kUsualStart = {1, 0x1b, 0x03, 0x3b};
  Bytes bytes = {index};
  if (index == nullptr || bytes.Take<std::array<uint8_t, 4>>() != kUsualStart) return {};
  bytes.Take<int32_t>();
  const auto count = bytes.Take<uint32_t>();
  return {reinterpret_cast<const IndexEntry*>(bytes.at), count};
}

}  // namespace

FrameRule FrameRuleAt(uint64_t return_address) {
  auto* const call = std::bit_cast<uint8_t*>(return_address - 1);
  dl_find_object object;
  if (_dl_find_object(call, &object) != 0) return {};
  const auto* const index = static_cast<const uint8_t*>(object.dlfo_eh_frame);
  const std::span<const IndexEntry> entries = EntriesOf(index);
  const auto after = std::ranges::upper_bound(entries, call - index, {}, &IndexEntry::function);
  if (after == entries.begin()) return {};

  Bytes bytes = {index + after[-1].description};
  bytes.EnterEntry();
  const uint8_t* const link = bytes.at;
  const std::optional<Common> common = ReadCommon({link - bytes.Take<uint32_t>()});
  if (!common) return {};
  bytes.Encoded(common->encoding);
  const uint64_t place = call - (index + after[-1].function);
  if (place >= bytes.Encoded(common->encoding)) return {};
  if (common->has_augmentation) bytes.SkipBlock();
  return Interpreter(*common, place).RuleBy(bytes);
}

}  // namespace pmukit::ibs::internal::heap
