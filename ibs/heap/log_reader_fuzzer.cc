#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "pmukit/ibs/heap/live_objects.h"
#include "pmukit/ibs/heap/log_reader.h"

namespace pmukit::ibs::internal::heap {
namespace {

void Require(bool condition) {
  if (!condition) std::abort();
}

absl::Status ReadAll(const std::string& bytes) {
  const absl::StatusOr<LogReader> log = LogReader::Open(Input::FromView("in", bytes));
  if (!log.ok()) return log.status();
  LiveObjects objects({1, 50, 51, 4096});
  uint64_t time = 0;
  return log->ForEachEvent(log->streams(), [&](const Event& event) {
    Require(event.time >= time && event.stack.size() <= kMostFrames);
    time = event.time;
    if (event.is_cut || event.kind == EventKind::kStack) return;
    const uint64_t end = event.address + event.size;
    if (event.kind == EventKind::kFree) return objects.Free(event.address);
    if (event.kind == EventKind::kUnmap) return objects.Remove(event.address, end);
    objects.Add(event.address, {end, *event.stack_number, event.kind == EventKind::kMap});
    Require(event.started <= event.time && objects.size() <= objects.addresses().size());
  });
}

}  // namespace

// It also tries the input behind a sound header, where few bytes reach the events.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string bytes(reinterpret_cast<const char*>(data), size);
  const FileHeader header;
  for (const std::string& log :
       {bytes, std::string(reinterpret_cast<const char*>(&header), sizeof header) + bytes}) {
    const absl::Status status = ReadAll(log);
    Require(status.ok() || status.message().starts_with("in: byte offset "));
  }
  return 0;
}

}  // namespace pmukit::ibs::internal::heap
