#ifndef PMUKIT_IBS_HEAP_FORMAT_H_
#define PMUKIT_IBS_HEAP_FORMAT_H_

#include <array>
#include <cstddef>
#include <cstdint>

// The heap log, as docs/ibs-heap.md describes it. The preloaded library writes it, so this header
// needs nothing to be linked. Times are nanoseconds of CLOCK_MONOTONIC.
namespace pmukit::ibs::internal::heap {

inline constexpr char kLibraryName[] = "libpmukit-heap.so";
inline constexpr char kLogVariable[] = "PMUKIT_HEAP_LOG";
inline constexpr char kLogEnding[] = ".heap";  // After its capture's name.

// Logs outlive releases. Any change to this file raises the version, and keeps the old one read.
inline constexpr uint32_t kVersion = 1;
inline constexpr std::array<char, 8> kMagic = {'P', 'M', 'U', 'K', 'H', 'E', 'A', 'P'};

inline constexpr size_t kPageBytes = 4096;
inline constexpr size_t kBlockBytes = 4 * kPageBytes;
inline constexpr size_t kStackSlots = 1024;
inline constexpr size_t kMostFrames = 64;

struct FileHeader {
  // A process that could not write any more.
  struct Stop {
    uint64_t time;
    uint64_t pid;
  };

  std::array<char, 8> magic = kMagic;
  uint32_t version = kVersion;
  uint32_t is_closed = 0;     // The recording has ended, so no block is to be added.
  uint64_t end = kPageBytes;  // Of the blocks that have been handed out.
  uint64_t stop_count = 0;    // It may be more than `stops` holds.
  std::array<Stop, 254> stops = {};
};
static_assert(sizeof(FileHeader) == kPageBytes);

// A stream is some events of one process, in time order. They are written to its buffer, which the
// process maps, so that they outlast a kill. Each time that is full, it is copied to a new block.
struct BlockHeader {
  enum Kind : uint32_t { kUnused, kBuffer, kCopy };

  uint32_t used() const { return static_cast<uint32_t>(progress); }
  uint32_t copies() const { return static_cast<uint32_t>(progress >> 32); }
  static uint64_t Progress(uint64_t copies, uint64_t used) { return copies << 32 | used; }

  Kind kind = kUnused;
  uint32_t pid = 0;
  uint64_t first_time = 0;  // Of the stream.
  // The buffer was mapped between these times. The capture that saw this is the log's own.
  uint64_t before_mapping = 0;
  uint64_t after_mapping = 0;
  uint64_t next = 0;  // The offset of a buffer's first copy, or of the copy after this one.
  // The stream's earlier copies, and the bytes of events. It is one word, so they change at once.
  uint64_t progress = 0;
};

struct Block {
  BlockHeader header;
  std::array<uint8_t, kBlockBytes - sizeof(BlockHeader)> events;
};
static_assert(sizeof(Block) == kBlockBytes);

// An event is a list of LEB128 numbers. The first is its kind, plus a stack's slot times
// kEventKinds, and the second is the time since the block's last event, or since 0.
enum class EventKind : uint8_t {
  kStack,     // A count, and so many return addresses, from the innermost. They fill the slot.
  kAllocate,  // An address, a size, and for how long the call had run, if it fills the object.
  kFree,      // An address.
  kMap,       // As kAllocate.
  kUnmap,     // An address and a size.
};
inline constexpr uint64_t kEventKinds = 8;

// An object's address is stored as the step from the block's last one, with the sign in bit 0.
constexpr uint64_t StepBetween(uint64_t from, uint64_t to) {
  return (to - from) << 1 ^ (0 - ((to - from) >> 63));
}
constexpr uint64_t AfterStep(uint64_t from, uint64_t step) {
  return from + (step >> 1 ^ (0 - (step & 1)));
}

// Writes events to one block, which must have room.
class EventEncoder {
 public:
  // Of a stack and an object together.
  static constexpr size_t kMostBytes = 10 * (kMostFrames + 8);

  EventEncoder() = default;
  explicit EventEncoder(Block& block) : next_(block.events.data()) {}

  void Start(EventKind kind, uint64_t slot, uint64_t time) {
    Number((slot * kEventKinds) + static_cast<uint64_t>(kind));
    Number(time > time_ ? time - time_ : 0);
    if (time > time_) time_ = time;
  }
  void Address(uint64_t address) {
    Number(StepBetween(address_, address));
    address_ = address;
  }
  void Number(uint64_t number) {
    uint8_t* next = next_;
    for (; number >= 0x80; number >>= 7) *next++ = static_cast<uint8_t>(number | 0x80);
    *next = static_cast<uint8_t>(number);
    next_ = next + 1;
  }

  size_t BytesIn(const Block& block) const { return next_ - block.events.data(); }

 private:
  uint8_t* next_ = nullptr;
  uint64_t time_ = 0;
  uint64_t address_ = 0;
};

}  // namespace pmukit::ibs::internal::heap

#endif  // PMUKIT_IBS_HEAP_FORMAT_H_
