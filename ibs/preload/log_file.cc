#include "pmukit/ibs/preload/log_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <climits>
#include <cstring>

namespace pmukit::ibs::internal::heap {
namespace {

constinit std::array<char, PATH_MAX> log_path = {};
constinit struct stat identity = {};
constinit std::atomic<int> descriptor = -1;
constinit FileHeader* file_header = nullptr;

uint64_t LimitOf(int resource) {
  rlimit limit = {};
  getrlimit(resource, &limit);
  return limit.rlim_cur;
}

void* Map(size_t size, int flags, int file, uint64_t offset) {
  const auto address = syscall(SYS_mmap, 0, size, PROT_READ | PROT_WRITE, flags, file, offset);
  return address == -1 ? nullptr : std::bit_cast<void*>(address);
}

// With a high number, so that the program's own files get those that they would have had.
int Open(int flags) {
  const auto low = syscall(SYS_openat, AT_FDCWD, log_path.data(), O_RDWR | O_CLOEXEC | flags, 0600);
  if (low < 0) return -1;
  const uint64_t lowest = std::min<uint64_t>(LimitOf(RLIMIT_NOFILE), 1024) * 15 / 16;
  const auto high = syscall(SYS_fcntl, low, F_DUPFD_CLOEXEC, lowest);
  syscall(SYS_close, low);
  return static_cast<int>(high);
}

bool IsLog(int file) {
  struct stat status;
  return fstat(file, &status) == 0 && status.st_ino == identity.st_ino &&
         status.st_dev == identity.st_dev;
}

// The program may have closed it, and given its number to a file of its own.
int Descriptor() {
  if (const int file = descriptor; IsLog(file)) return file;
  const int file = Open(0);
  if (IsLog(file)) return descriptor = file;
  if (file >= 0) syscall(SYS_close, file);
  return -1;
}

// Beyond the limit, a write would end the program with SIGXFSZ.
bool Write(int file, uint64_t offset, std::array<iovec, 2> parts) {
  const uint64_t size = parts[0].iov_len + parts[1].iov_len;
  return offset + size <= LimitOf(RLIMIT_FSIZE) &&
         syscall(SYS_pwritev, file, parts.data(), parts.size(), offset, 0) ==
             static_cast<int64_t>(size);
}

bool WriteBlock(int file, uint64_t offset, BlockHeader header, Block& events) {
  return std::atomic_ref(file_header->is_closed) == 0 &&
         Write(file, offset,
               {{{&header, sizeof header}, {events.events.data(), events.events.size()}}});
}

uint64_t ReserveBlock() { return std::atomic_ref(file_header->end).fetch_add(kBlockBytes); }

}  // namespace

bool OpenLog(const char* path) {
  if (path == nullptr || std::strlen(path) >= log_path.size()) return false;
  std::memcpy(log_path.data(), path, std::strlen(path));
  const int file = descriptor = Open(O_CREAT);
  if (fstat(file, &identity) != 0 || !S_ISREG(identity.st_mode)) return false;
  if (identity.st_size == 0) {
    FileHeader fresh;
    if (!Write(file, 0, {{{&fresh, sizeof fresh}}})) return false;
  }
  file_header = static_cast<FileHeader*>(Map(sizeof(FileHeader), MAP_SHARED, file, 0));
  return file_header != nullptr && file_header->magic == kMagic && file_header->version == kVersion;
}

const char* LogPath() { return log_path.data(); }

Block* MapBuffer(uint64_t first_time) {
  static constinit Block zeros = {};
  const int file = Descriptor();
  const uint64_t offset = ReserveBlock();
  // It is written first, since a mapped hole would give SIGBUS on a full disk.
  if (!WriteBlock(file, offset, {}, zeros)) return nullptr;
  const uint64_t before = Now();
  auto* const buffer = static_cast<Block*>(Map(kBlockBytes, MAP_SHARED, file, offset));
  if (buffer == nullptr) return nullptr;
  buffer->header = {.pid = static_cast<uint32_t>(getpid()),
                    .first_time = first_time,
                    .before_mapping = before,
                    .after_mapping = Now()};
  std::atomic_ref(buffer->header.kind) = BlockHeader::kBuffer;
  madvise(buffer, kBlockBytes, MADV_DONTFORK);
  return buffer;
}

bool CopyOut(Block& buffer, uint64_t& next_copy) {
  if (next_copy == 0) buffer.header.next = next_copy = ReserveBlock();
  BlockHeader copy = buffer.header;
  copy.kind = BlockHeader::kCopy;
  copy.next = ReserveBlock();
  if (!WriteBlock(Descriptor(), next_copy, copy, buffer)) return false;
  next_copy = copy.next;
  std::atomic_ref(buffer.header.progress) = BlockHeader::Progress(copy.copies() + 1, 0);
  return true;
}

void LogStop(uint64_t time) {
  if (std::atomic_ref(file_header->is_closed) != 0) return;
  const uint64_t index = std::atomic_ref(file_header->stop_count)++;
  if (index < file_header->stops.size())
    file_header->stops[index] = {time, static_cast<uint64_t>(getpid())};
}

// Unlike pthread_atfork, this also serves a program that calls clone itself.
void* MapForThisProcess(size_t size) {
  void* const memory = Map(size, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (memory == nullptr || madvise(memory, size, MADV_WIPEONFORK) != 0) return nullptr;
  madvise(memory, size, MADV_NOHUGEPAGE);
  return memory;
}

}  // namespace pmukit::ibs::internal::heap
