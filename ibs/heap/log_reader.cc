#include "pmukit/ibs/heap/log_reader.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"

namespace pmukit::ibs::internal::heap {

// Goes through one stream: its copies, and then what its buffer holds.
class LogReader::Cursor {
 public:
  Cursor(const LogReader& log, size_t number) : log_(log), event_{.stream = number} {}

  absl::Status Open(const Stream& stream) {
    buffer_offset_ = stream.offset;
    event_.time = stream.header.first_time;
    PMUKIT_ASSIGN_OR_RETURN(buffer_size_, log_.Read(stream.offset, &buffer_, sizeof buffer_));
    next_copy_ = buffer_.header.next;
    return absl::OkStatus();
  }

  const Event& event() const { return event_; }

  // Returns false after the last event.
  absl::StatusOr<bool> Advance() {
    if (event_.is_cut) return false;
    while (rest_.empty() && !is_short_) {
      if (blocks_read_ > buffer_.header.copies()) return false;
      PMUKIT_RETURN_IF_ERROR(EnterBlock());
    }
    const uint64_t offset = end_offset_ - rest_.size();
    const uint64_t last_time = event_.time;
    if (Decode()) return true;
    if (!is_short_) return log_.Error(offset, "an event is damaged");
    event_ = {.stream = event_.stream, .is_cut = true, .time = last_time};
    return true;
  }

 private:
  absl::Status EnterBlock() {
    const bool is_copy = blocks_read_ < buffer_.header.copies();
    const uint64_t offset = is_copy ? next_copy_ : buffer_offset_;
    const Block& block = is_copy ? copy_ : buffer_;
    size_t size = buffer_size_;
    if (is_copy) {
      PMUKIT_ASSIGN_OR_RETURN(size, log_.Read(offset, &copy_, sizeof copy_));
    }
    is_short_ = size < sizeof(BlockHeader) || block.header.kind == BlockHeader::kUnused;
    if (is_short_) return absl::OkStatus();
    if (block.header.copies() != blocks_read_++ || block.header.used() > block.events.size() ||
        block.header.after_mapping != buffer_.header.after_mapping ||
        (is_copy && block.header.kind != BlockHeader::kCopy)) {
      return log_.Error(offset, "a block is damaged, or is of another stream");
    }
    next_copy_ = block.header.next;
    rest_ = {block.events.data(),
             std::min<size_t>(block.header.used(), size - sizeof(BlockHeader))};
    is_short_ = rest_.size() < block.header.used();
    end_offset_ = offset + sizeof(BlockHeader) + rest_.size();
    block_time_ = event_.address = 0;
    return absl::OkStatus();
  }

  bool Take(uint64_t& number) {
    number = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const uint8_t byte = rest_.front();
      rest_ = rest_.subspan(1);
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return true;
    }
    return false;
  }

  bool Decode() {
    uint64_t head = 0;
    uint64_t step = 0;
    if (!Take(head) || head / kEventKinds >= kStackSlots || !Take(step)) return false;
    event_.kind = static_cast<EventKind>(head % kEventKinds);
    event_.stack_number = &stack_numbers_[head / kEventKinds];
    event_.time = std::max(event_.time, block_time_ += step);
    if (event_.kind > EventKind::kUnmap || !Take(step)) return false;
    if (event_.kind == EventKind::kStack) return DecodeStack(step);
    event_.address = AfterStep(event_.address, step);
    event_.size = 0;
    if (event_.kind == EventKind::kFree) return true;
    constexpr uint64_t kUserAddresses = uint64_t{1} << 57;
    if (!Take(event_.size) || (event_.address | event_.size) >= kUserAddresses) return false;
    if (event_.kind == EventKind::kUnmap) return true;
    if (!Take(step) || step > event_.time) return false;
    event_.started = event_.time - step;
    return true;
  }

  bool DecodeStack(uint64_t count) {
    if (count > stack_.size()) return false;
    event_.stack = std::span(stack_).first(count);
    return std::all_of(stack_.begin(), stack_.begin() + count,
                       [&](uint64_t& address) { return Take(address); });
  }

  const LogReader& log_;
  Event event_;
  Block buffer_;
  Block copy_;
  uint64_t buffer_offset_ = 0;
  size_t buffer_size_ = 0;
  uint64_t next_copy_ = 0;
  uint64_t blocks_read_ = 0;
  std::span<const uint8_t> rest_;  // Of the block's events.
  uint64_t end_offset_ = 0;
  bool is_short_ = false;  // The file ends before the block does.
  uint64_t block_time_ = 0;
  std::array<uint64_t, kMostFrames> stack_;
  std::array<uint32_t, kStackSlots> stack_numbers_ = {};
};

absl::Status LogReader::Error(uint64_t offset, std::string_view cause) const {
  return absl::InvalidArgumentError(absl::StrCat(name(), ": byte offset ", offset, ": ", cause));
}

absl::StatusOr<size_t> LogReader::Read(uint64_t offset, void* bytes, size_t size) const {
  const std::string_view all = *input_.contents();
  const std::string_view piece = all.substr(std::min<uint64_t>(offset, all.size()), size);
  char* const copy = static_cast<char*>(bytes);
  std::memset(copy + piece.size(), 0, size - piece.size());
  if (input_.is_mapped()) {
    PMUKIT_RETURN_IF_ERROR(input_.Reread(piece, copy));
  } else {
    piece.copy(copy, size);
  }
  return piece.size();
}

absl::StatusOr<LogReader> LogReader::Open(Input input) {
  LogReader log(std::move(input));
  if (!log.input_.size()) PMUKIT_RETURN_IF_ERROR(log.input_.Spool(""));
  PMUKIT_ASSIGN_OR_RETURN(const size_t size, log.Read(0, &log.header_, sizeof log.header_));
  if (size == 0) return log;
  if (log.header_.magic != kMagic || size < offsetof(FileHeader, stop_count))
    return log.Error(0, "this is no heap log");
  if (log.header_.version != kVersion) {
    return log.Error(offsetof(FileHeader, version),
                     absl::StrCat("this heap log has version ", log.header_.version,
                                  ", and this pmukit reads version ", kVersion));
  }
  for (uint64_t offset = kPageBytes; offset + sizeof(BlockHeader) <= *log.input_.size();
       offset += kBlockBytes) {
    BlockHeader header;
    PMUKIT_RETURN_IF_ERROR(log.Read(offset, &header, sizeof header).status());
    if (header.kind > BlockHeader::kCopy) return log.Error(offset, "a block is of no known kind");
    if (header.kind == BlockHeader::kBuffer) log.streams_.push_back({offset, header});
  }
  return log;
}

absl::Status LogReader::ForEachEvent(std::span<const Stream> streams,
                                     absl::FunctionRef<void(const Event&)> visit) const {
  // A stream gets its cursor only once its time has come.
  struct Turn {
    bool operator<(const Turn& other) const {
      return std::pair(time, number) > std::pair(other.time, other.number);
    }

    uint64_t time;
    size_t number;
    std::unique_ptr<Cursor> cursor = nullptr;
  };
  std::vector<Turn> turns;
  turns.reserve(streams.size());
  for (const Stream& stream : streams) turns.push_back({stream.header.first_time, turns.size()});
  std::make_heap(turns.begin(), turns.end());
  while (!turns.empty()) {
    std::pop_heap(turns.begin(), turns.end());
    Turn& turn = turns.back();
    if (turn.cursor == nullptr) {
      turn.cursor = std::make_unique<Cursor>(*this, turn.number);
      PMUKIT_RETURN_IF_ERROR(turn.cursor->Open(streams[turn.number]));
    } else {
      visit(turn.cursor->event());
    }
    PMUKIT_ASSIGN_OR_RETURN(const bool goes_on, turn.cursor->Advance());
    turn.time = turn.cursor->event().time;
    if (goes_on) {
      std::push_heap(turns.begin(), turns.end());
    } else {
      turns.pop_back();
    }
  }
  return absl::OkStatus();
}

}  // namespace pmukit::ibs::internal::heap
