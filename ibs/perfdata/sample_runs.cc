#include "pmukit/ibs/perfdata/sample_runs.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <shared_mutex>
#include <span>
#include <thread>
#include <utility>

#include "absl/cleanup/cleanup.h"
#include "pmukit/ibs/perfdata/sample.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

using pmukit::internal::LoadLittle;

constexpr size_t kPieceBytes = 256 << 10;
constexpr size_t kPiecesAheadPerJob = 4;  // They stay in memory until they are used.
constexpr size_t kShortestRun = 8;
constexpr size_t kMostKinds = 8;

size_t MemoryOf(const SampleRun& run) {
  return 512 + (sizeof(uint64_t) * run.threads.capacity()) + run.kind_of.capacity();
}

uint64_t RawStartOf(const Record& sample) {
  const SampleLayout& layout = sample.event->layout;
  if (!layout.Has(SampleField::kRaw)) return 0;
  const size_t start = layout.Start(SampleField::kRaw, sample.bytes());
  return start + 8 <= sample.size() ? LoadLittle<uint64_t>(sample.data + start) : 0;
}

// As many of them as make a run, which may be none.
[[gnu::flatten]] SampleRun RunOf(std::span<const Record> samples) {
  SampleRun run = {samples.front(), samples.front()};
  std::array<uint64_t, kMostKinds> raw_starts = {};
  std::array<uint16_t, 256> thread_slots = {};  // Likely places in `threads`, by tid.
  uint64_t time = 1;
  for (const Record& sample : samples) {
    if (sample.time < std::exchange(time, sample.time) || time == UINT64_MAX ||
        DeferredCookieOf(Sample(sample).Bytes(SampleField::kCallchain))) {
      break;
    }
    const uint64_t raw_start = RawStartOf(sample);
    size_t kind = 0;
    while (kind < run.kinds.size() &&
           (run.kinds[kind].event != sample.event || raw_starts[kind] != raw_start)) {
      ++kind;
    }
    if (kind == kMostKinds) break;
    if (kind == run.kinds.size()) {
      run.kinds.push_back(sample);
      raw_starts[kind] = raw_start;
    }
    if (kind != 0) {
      run.kind_of.resize(run.count);
      run.kind_of.push_back(kind);
    }
    const uint64_t thread = ThreadOf(sample);
    uint16_t& slot = thread_slots[(thread >> 32) % thread_slots.size()];
    if (slot >= run.threads.size() || run.threads[slot] != thread) {
      slot = run.threads.size();
      run.threads.push_back(thread);
    }
    ++run.count;
  }
  if (run.count != 0) run.last = samples[run.count - 1];
  run.end = run.last.offset + run.last.size();
  std::ranges::sort(run.threads);
  run.threads.erase(std::ranges::unique(run.threads).begin(), run.threads.end());
  return run;
}

}  // namespace

[[gnu::flatten]] void SampleRun::AppendTo(std::vector<Record>& records) const {
  const char* data = first.data;
  for (size_t i = 0; i < count; ++i) {
    PrefetchAhead<3>(data);
    const Event* const event = kinds[i < kind_of.size() ? kind_of[i] : 0].event;
    const auto time = LoadLittle<uint64_t>(data + event->layout.FixedStart(SampleField::kTime));
    data += records.emplace_back(data, first.offset + (data - first.data), time, event).size();
  }
}

SampleRuns::SampleRuns(std::string_view file, uint64_t start, const RecordWalker& walker,
                       size_t jobs, size_t memory_limit)
    : file_(file),
      start_(start),
      walker_(walker),
      pieces_ahead_(kPiecesAheadPerJob * jobs),
      memory_limit_(memory_limit),
      needed_piece_(start / kPieceBytes),
      next_piece_(needed_piece_) {}

// Pieces lie at fixed places, so that the runs do not depend on the number of threads.
std::vector<SampleRun> SampleRuns::FindIn(uint64_t piece) const {
  constexpr size_t kSamplesPerWalk = kPieceBytes / 64;
  const std::shared_lock events = walker_.KeepEvents();
  std::vector<SampleRun> runs;
  std::vector<Record> samples;
  samples.reserve(kSamplesPerWalk);
  const uint64_t end = std::min<uint64_t>((piece + 1) * kPieceBytes, file_.size());
  // Records are aligned as the first is.
  for (uint64_t at = std::max((piece * kPieceBytes) + (start_ % 8), start_); at < end;) {
    samples.clear();
    at = std::max(at + 8, walker_.WalkSoundSamples(file_, at, end, kSamplesPerWalk, samples));
    for (std::span<const Record> rest = samples; rest.size() >= kShortestRun;) {
      SampleRun run = RunOf(rest);
      rest = rest.subspan(std::max<size_t>(run.count, 1));
      if (run.count >= kShortestRun) runs.push_back(std::move(run));
    }
  }
  return runs;
}

bool SampleRuns::SearchAhead() {
  std::unique_lock lock(mutex_);
  if (next_piece_ > needed_piece_ + pieces_ahead_ || next_piece_ * kPieceBytes >= file_.size()) {
    return false;
  }
  // Without the memory for it, the piece has no runs.
  std::vector<SampleRun>& runs = searched_[next_piece_].runs;
  const uint64_t piece = next_piece_++;
  lock.unlock();
  const absl::Cleanup end = [&] {
    lock.lock();
    searched_[piece].is_done = true;
  };
  runs = FindIn(piece);
  return true;
}

std::vector<SampleRun> SampleRuns::TakePiece(uint64_t piece) {
  std::unique_lock lock(mutex_);
  needed_piece_ = piece;
  next_piece_ = std::max(next_piece_, piece);
  for (;; lock.lock()) {
    // The walk may have stepped over some.
    std::erase_if(searched_,
                  [&](const auto& one) { return one.first < piece && one.second.is_done; });
    if (const auto found = searched_.find(piece);
        found != searched_.end() && found->second.is_done) {
      return std::move(found->second.runs);
    }
    lock.unlock();
    if (!SearchAhead()) std::this_thread::yield();
  }
}

uint64_t SampleRuns::NextFrom(uint64_t offset) {
  if (offset >= searched_to_ && offset < file_.size()) {
    const uint64_t piece = offset / kPieceBytes;
    searched_to_ = std::min<uint64_t>((piece + 1) * kPieceBytes, file_.size());
    std::ranges::move(TakePiece(piece), std::back_inserter(found_));
  }
  const bool is_full = held_bytes_ > memory_limit_;
  while (!found_.empty() && found_.front().first.offset < offset + (is_full ? 1 : 0)) {
    found_.pop_front();
  }
  return found_.empty() ? std::max(searched_to_, offset + 1) : found_.front().first.offset;
}

const SampleRun& SampleRuns::HoldNext() {
  const uint64_t offset = found_.front().first.offset;
  const SampleRun& run = held_.emplace_hint(held_.end(), offset, std::move(found_.front()))->second;
  found_.pop_front();
  held_bytes_ += MemoryOf(run);
  return run;
}

const SampleRun* SampleRuns::Find(const Record& sample) const {
  const auto after = held_.upper_bound(sample.offset);
  if (after == held_.begin()) return nullptr;
  const SampleRun& run = std::prev(after)->second;
  return sample.offset <= run.last.offset ? &run : nullptr;
}

SampleRun SampleRuns::Release(const SampleRun& run) {
  held_bytes_ -= MemoryOf(run);
  return std::move(held_.extract(run.first.offset).mapped());
}

}  // namespace pmukit::ibs::perfdata::internal
