#include "pmukit/ibs/preload/log_entry.h"

#include <sched.h>
#include <sys/single_threaded.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <bit>
#include <cerrno>
#include <cstdlib>

#include "pmukit/ibs/preload/log_file.h"

namespace pmukit::ibs::internal::heap {

// All zeros is one that has not been used.
struct alignas(128) Stream {
  std::atomic<bool> is_taken;
  Block* buffer;
  uint64_t next_copy;
  EventEncoder encoder;
  CallStack stack;
  std::array<uint64_t, kStackSlots> stacks;  // Their hashes.
};

namespace {

// A thread keeps to a stream until it finds that taken. So busy threads come to have one each, and
// nothing need be done when a thread ends.
struct Process {
  std::atomic<bool> has_stopped;
  std::array<Stream, 1024> streams;
};

struct ThreadState {
  bool is_logging;
  uint32_t stream;
  const void* last_object;
};

constinit std::atomic<bool> has_started = false;
constinit std::atomic<Process*> this_process = nullptr;
// With any other model, its first use may call malloc.
[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadState this_thread = {};

[[gnu::noinline]] bool Refill(Stream& stream, uint64_t time) {
  const int saved = errno;
  const bool has_room = stream.buffer != nullptr ? CopyOut(*stream.buffer, stream.next_copy)
                                                 : (stream.buffer = MapBuffer(time)) != nullptr;
  if (has_room) stream.encoder = EventEncoder(*stream.buffer);
  if (!has_room && !this_process.load()->has_stopped.exchange(true)) LogStop(time);
  errno = saved;
  return has_room;
}

}  // namespace

const void*& LastObject() { return this_thread.last_object; }

// Other libraries may allocate before this one's turn comes, and the loader even before libc's.
[[gnu::constructor]] void StartLogging() {
  if (environ == nullptr || has_started.exchange(true)) return;
  const int saved = errno;
  if (OpenLog(secure_getenv(kLogVariable)))
    this_process = static_cast<Process*>(MapForThisProcess(sizeof(Process)));
  errno = saved;
}

LogEntry::LogEntry() {
  if (!has_started.load(std::memory_order_relaxed)) [[unlikely]]
    StartLogging();
  Process* const process = this_process.load(std::memory_order_acquire);
  if (process == nullptr || this_thread.is_logging ||
      process->has_stopped.load(std::memory_order_relaxed)) {
    return;
  }
  this_thread.is_logging = true;
  uint32_t& number = this_thread.stream;
  if (__libc_single_threaded != 0) {
    // The allocator may yet start a thread, but none can be racing now.
    process->streams[number].is_taken.store(true, std::memory_order_relaxed);
  } else {
    while (process->streams[number].is_taken.exchange(true, std::memory_order_acquire)) {
      number = (number + 1) % process->streams.size();
      if (number == 0) sched_yield();
    }
  }
  stream_ = &process->streams[number];
}

LogEntry::~LogEntry() {
  if (stream_ == nullptr) return;
  stream_->is_taken.store(false, std::memory_order_release);
  this_thread.is_logging = false;
}

uint64_t LogEntry::Time() const { return stream_ != nullptr ? Now() : 0; }

bool LogEntry::MakeRoom(uint64_t time) {
  const Block* const buffer = stream_->buffer;
  return (buffer != nullptr &&
          stream_->encoder.BytesIn(*buffer) + EventEncoder::kMostBytes <= buffer->events.size()) ||
         Refill(*stream_, time);
}

void LogEntry::Commit() {
  Block& buffer = *stream_->buffer;
  std::atomic_ref(buffer.header.progress)
      .store(BlockHeader::Progress(buffer.header.copies(), stream_->encoder.BytesIn(buffer)),
             std::memory_order_release);
}

void LogEntry::Begin(EventKind kind, const void* object, size_t size, const Frame& caller,
                     uint64_t started) {
  if (stream_ == nullptr || object == nullptr) return;
  const uint64_t time = Now();
  CallStack& stack = stream_->stack;
  stack.Walk(caller);
  if (!MakeRoom(time)) return;
  EventEncoder events = stream_->encoder;
  const size_t slot = stack.hash() % kStackSlots;
  if (stream_->stacks[slot] != stack.hash()) {
    stream_->stacks[slot] = stack.hash();
    events.Start(EventKind::kStack, slot, time);
    events.Number(stack.addresses().size());
    for (const uint64_t address : stack.addresses()) events.Number(address);
  }
  events.Start(kind, slot, time);
  events.Address(std::bit_cast<uint64_t>(object));
  events.Number(size);
  events.Number(started != 0 ? time - started : 0);
  stream_->encoder = events;
  Commit();
  this_thread.last_object = object;
}

void LogEntry::End(EventKind kind, const void* object, size_t size, uint64_t time) {
  if (stream_ == nullptr || object == nullptr || !MakeRoom(time)) return;
  EventEncoder events = stream_->encoder;
  events.Start(kind, 0, time);
  events.Address(std::bit_cast<uint64_t>(object));
  if (kind == EventKind::kUnmap) events.Number(size);
  stream_->encoder = events;
  Commit();
}

}  // namespace pmukit::ibs::internal::heap
