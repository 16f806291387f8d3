#include "pmukit/ibs/heap/sampled_objects.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iterator>
#include <ranges>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/diagnostics.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/ibs/heap/allocating_line.h"
#include "pmukit/ibs/heap/live_objects.h"
#include "pmukit/ibs/tasks/binary_list.h"
#include "pmukit/ibs/tasks/mappings.h"

namespace pmukit::ibs::internal::heap {
namespace {

using Change = ProcessChange::Kind;
using pmukit::internal::Diagnostic;

constexpr Diagnostic::Kind kAfterCut = {
    .name = "heap_log_cut",
    .of_one =
        "$0 is cut short, or could not be written to its end, so later samples have no "
        "allocation"};
constexpr Diagnostic::Kind kWithoutLine = {
    .name = "allocation_without_line",
    .of_one =
        "$0: some objects have no allocation, since no line of your own code is known among "
        "the callers of malloc"};

// The log's streams that are of this capture.
struct OwnStreams {
  std::vector<LogReader::Stream> streams;
  std::vector<int32_t> pids;  // As perf saw them, from outside any container.
};

// It adds to the history the moments at which the log ends too early for a process.
absl::StatusOr<OwnStreams> MatchStreams(const LogReader& log, History& history,
                                        const std::string& capture) {
  absl::flat_hash_map<uint64_t, BufferMapping> seen;
  const std::span<const LogReader::Stream> all = log.streams();
  uint64_t first_time = UINT64_MAX;
  bool is_cut = false;
  for (const BufferMapping& buffer : history.buffers) {
    const auto stream =
        std::ranges::lower_bound(all, buffer.offset, {}, &LogReader::Stream::offset);
    if (stream != all.end() && stream->offset == buffer.offset &&
        stream->header.before_mapping <= buffer.time &&
        buffer.time <= stream->header.after_mapping) {
      seen[buffer.offset] = buffer;
      first_time = std::min(first_time, buffer.time);
    } else if (log.HasLost(buffer.offset)) {
      history.changes.push_back({Change::kLogEnd, buffer.time, buffer.pid});
      is_cut = true;
    }
  }
  if (seen.empty() && !(all.empty() && (history.buffers.empty() || is_cut))) {
    return absl::FailedPreconditionError(
        absl::StrCat(log.name(), " is the heap log of another recording than ", capture,
                     "; put that capture's own log in its place, or record again with --heap"));
  }
  OwnStreams own;
  for (const LogReader::Stream& stream : all) {
    const auto buffer = seen.find(stream.offset);
    // The kernel may have lost the record of a mapping.
    const uint64_t time = stream.header.after_mapping;
    if (buffer == seen.end() && (time < first_time || time > history.last_time)) continue;
    own.streams.push_back(stream);
    own.pids.push_back(buffer != seen.end() ? buffer->second.pid
                                            : static_cast<int32_t>(stream.header.pid));
  }
  return own;
}

void AddStops(const FileHeader& header, const OwnStreams& own, History& history) {
  const size_t count = std::min<uint64_t>(header.stop_count, header.stops.size());
  for (const auto& [time, pid] : std::span(header.stops).first(count)) {
    auto outer_pid = static_cast<int32_t>(pid);
    for (size_t i = 0; i < own.streams.size(); ++i) {
      const BlockHeader& stream = own.streams[i].header;
      if (stream.pid == pid && stream.after_mapping <= time) outer_pid = own.pids[i];
    }
    history.changes.push_back({Change::kLogEnd, time, outer_pid});
  }
}

// Gives each stack the number of its allocation, or 0 if it has none.
class Sites {
 public:
  explicit Sites(Namer& namer) : namer_(namer) {}

  Allocation* operator[](uint32_t number) const { return allocations_[number]; }

  uint32_t NumberOf(std::span<const uint64_t> stack, const Mappings& code) {
    for (const uint64_t return_address : stack) {
      const Mapping* const mapping = code.Find(return_address - 1);
      if (mapping == nullptr) continue;
      const uint64_t offset = return_address - 1 - mapping->bias;
      const auto [entry, is_new] = numbers_.try_emplace({mapping->binary, offset}, 0);
      if (is_new) entry->second = NewNumber(*mapping->binary, offset);
      if (entry->second != 0) return entry->second;
    }
    return 0;
  }

 private:
  uint32_t NewNumber(const MappedBinary& binary, uint64_t offset) {
    if (binary.binary.kind != Binary::Kind::kFile || IsSystemLibrary(binary.binary.path)) return 0;
    const Line* const line = namer_.names().Intern(AllocatingLineAt(*namer_.Load(&binary), offset));
    if (line == nullptr) return 0;
    allocations_.push_back(namer_.names().AllocationAt(line));
    return allocations_.size() - 1;
  }

  Namer& namer_;
  absl::flat_hash_map<std::pair<const MappedBinary*, uint64_t>, uint32_t> numbers_;
  std::vector<Allocation*> allocations_ = {nullptr};
};

// Goes through the log's events, the samples and the changes of processes together, by time.
class Replay {
 public:
  // After `all_end`, it is not known which processes still log.
  Replay(History& history, uint64_t all_end, const Capture& capture, Namer& namer)
      : history_(history),
        all_end_(all_end),
        header_(capture.header()),
        binaries_(capture.name(), namer.names()),
        sites_(namer) {
    ShareOutAddresses();
  }

  void Apply(const Event& event, int32_t pid) {
    RunUpTo(event.time);
    Process& process = ProcessOf(pid);
    if (event.is_cut) return EndLog(process);
    const bool is_mapping = event.kind == EventKind::kMap || event.kind == EventKind::kUnmap;
    const uint64_t end =
        event.address +
        (is_mapping ? (event.size + kPageBytes - 1) / kPageBytes * kPageBytes : event.size);
    if (event.kind == EventKind::kStack) {
      *event.stack_number = sites_.NumberOf(event.stack, process.code);
    } else if (event.kind == EventKind::kFree) {
      process.objects.Free(event.address);
    } else if (event.kind == EventKind::kUnmap) {
      process.objects.Remove(event.address, end);
    } else {
      Allocation* const allocation = sites_[*event.stack_number];
      if (allocation != nullptr) allocation->AddObject(event.size);
      if (process.has_log_ended) return;
      process.objects.Add(event.address, {end, *event.stack_number, is_mapping});
      ClaimFilling(event, pid, allocation);
    }
  }

  void Finish(const LogReader& log, Capture& capture) {
    RunUpTo(UINT64_MAX);
    if (has_cut_ || all_end_ != UINT64_MAX)
      CaptureAccess::Add(capture, {.kind = kAfterCut, .weight = after_cut_, .subject = log.name()});
    // Some, such as the loader's, never have one.
    if (without_line_ * 10 <= on_objects_) return;
    CaptureAccess::Add(capture, {.kind = kWithoutLine,
                                 .weight = without_line_,
                                 .subject = capture.name(),
                                 .remedy = "build with -g"});
  }

 private:
  // From a fork or an exec to the next.
  struct Process {
    Process* parent = nullptr;  // Of a fork.
    std::vector<uint64_t> addresses = {};
    LiveObjects objects = {};
    Mappings code = {};
    bool has_log_ended = false;
  };

  Process& ProcessOf(int32_t pid) {
    Process*& process = current_[pid];
    return process != nullptr ? *process : *(process = &processes_.emplace_back());
  }

  // Calls `change` and `touch` for all that came before `time`. A change at that time counts.
  void Advance(uint64_t time, auto change, auto touch) {
    while (true) {
      const bool has_change = next_change_ < history_.changes.size();
      const uint64_t change_time = has_change ? history_.changes[next_change_].time : UINT64_MAX;
      while (next_touch_ < history_.touches.size() &&
             history_.touches[next_touch_].time < std::min(time, change_time)) {
        touch(history_.touches[next_touch_++]);
      }
      if (!has_change || change_time > time) return;
      change(history_.changes[next_change_++]);
    }
  }

  // A rehearsal without the log. A process must also keep what its forks will touch.
  void ShareOutAddresses() {
    absl::flat_hash_map<int32_t, Process*> already_running;
    const auto find = [&](int32_t pid) {
      return current_.contains(pid) ? current_[pid] : already_running[pid] = &ProcessOf(pid);
    };
    Advance(
        UINT64_MAX,
        [&](const ProcessChange& change) {
          if (change.kind != Change::kFork && change.kind != Change::kExec) return;
          Process* const parent = change.kind == Change::kFork ? find(change.parent_pid) : nullptr;
          current_[change.pid] = started_.emplace_back(&processes_.emplace_back(Process{parent}));
        },
        [&](const Touch& touch) { find(touch.pid)->addresses.push_back(touch.address); });
    for (Process& process : std::views::reverse(processes_)) {
      process.objects = LiveObjects(std::move(process.addresses));
      if (process.parent != nullptr) {
        std::ranges::copy(process.objects.addresses(),
                          std::back_inserter(process.parent->addresses));
      }
    }
    current_ = std::move(already_running);
    next_change_ = next_touch_ = 0;
  }

  void RunUpTo(uint64_t time) {
    Advance(
        time, [&](const ProcessChange& change) { Apply(change); },
        [&](Touch& touch) { LookUp(touch); });
  }

  void Apply(const ProcessChange& change) {
    if (change.kind == Change::kLogEnd) return EndLog(ProcessOf(change.pid));
    if (change.kind == Change::kCode) {
      perfdata::internal::MapRecord map = change.code;
      map.path = change.path;
      return ProcessOf(change.pid)
          .code.Add(binaries_.MappingOf(map, /*in_kernel=*/false, header_), next_change_);
    }
    Process*& current = current_[change.pid];
    if (current != nullptr) *current = {};
    current = started_[next_started_++];
    if (current->parent == nullptr) return;
    current->objects.Inherit(current->parent->objects);
    current->code = current->parent->code;
  }

  // Its objects could be freed unseen.
  void EndLog(Process& process) {
    process.objects.Clear();
    has_cut_ = process.has_log_ended = true;
  }

  void LookUp(Touch& touch) {
    const Process& process = ProcessOf(touch.pid);
    if (process.has_log_ended || touch.time >= all_end_) {
      ++after_cut_;
    } else if (const LiveObjects::Object* const object = process.objects.At(touch.address)) {
      touch.allocation = sites_[object->site];
      ++on_objects_;
      without_line_ += touch.allocation == nullptr ? 1 : 0;
    }
  }

  // calloc and realloc touch an object before they return it.
  void ClaimFilling(const Event& event, int32_t pid, const Allocation* allocation) {
    for (size_t i = next_touch_; i-- > 0 && history_.touches[i].time >= event.started;) {
      Touch& touch = history_.touches[i];
      if (touch.pid == pid && touch.allocation == nullptr && touch.time < all_end_ &&
          touch.address - event.address < event.size) {
        touch.allocation = allocation;
      }
    }
  }

  History& history_;
  const uint64_t all_end_;
  const perfdata::Header& header_;
  BinaryList binaries_;
  Sites sites_;
  std::deque<Process> processes_;
  std::vector<Process*> started_;  // By each fork and exec, in their order.
  absl::flat_hash_map<int32_t, Process*> current_;
  size_t next_change_ = 0;
  size_t next_touch_ = 0;
  size_t next_started_ = 0;
  bool has_cut_ = false;
  // Samples.
  uint64_t after_cut_ = 0;
  uint64_t on_objects_ = 0;
  uint64_t without_line_ = 0;
};

}  // namespace

absl::StatusOr<SampledObjects> SampledObjects::Find(const LogReader& log, History history,
                                                    Capture& capture, Namer& namer) {
  // perf leaves an earlier recording's log in place when it writes a capture of the same name.
  if (history.buffers.empty() && !log.streams().empty()) {
    CaptureAccess::Warn(capture, absl::StrCat("was recorded without --heap, so no sample has an "
                                              "allocation; ",
                                              log.name(), " is left from another recording"));
    return SampledObjects({});
  }
  PMUKIT_ASSIGN_OR_RETURN(const OwnStreams own, MatchStreams(log, history, capture.name()));
  const FileHeader& header = log.header();
  AddStops(header, own, history);
  if (log.streams().empty() && history.buffers.empty() && header.stop_count == 0)
    CaptureAccess::Warn(capture, kNothingLogged);
  std::ranges::stable_sort(history.changes, {}, &ProcessChange::time);
  std::ranges::sort(history.touches, {}, &Touch::key);

  Replay replay(history,
                header.stop_count > header.stops.size() ? header.stops.back().time : UINT64_MAX,
                capture, namer);
  PMUKIT_RETURN_IF_ERROR(log.ForEachEvent(
      own.streams, [&](const Event& event) { replay.Apply(event, own.pids[event.stream]); }));
  replay.Finish(log, capture);
  return SampledObjects(std::move(history.touches));
}

const Allocation* SampledObjects::AllocationOf(const Touch& touch) const {
  const auto found = std::ranges::lower_bound(touches_, touch.key(), {}, &Touch::key);
  return found != touches_.end() && found->key() == touch.key() ? found->allocation : nullptr;
}

}  // namespace pmukit::ibs::internal::heap
