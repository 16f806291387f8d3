#ifndef PMUKIT_COMMON_IO_SCRATCH_SORTER_H_
#define PMUKIT_COMMON_IO_SCRATCH_SORTER_H_

#include <algorithm>
#include <cstddef>
#include <vector>

#include "pmukit/common/io/scratch_file.h"

namespace pmukit::internal {

// Sorts any number of items by their operator<, in about `most_bytes_held` of memory. Sorted runs
// go to a ScratchLog, and are merged as they are read. Equal items come in any order.
template <typename Item>
class ScratchSorter {
 public:
  explicit ScratchSorter(size_t most_bytes_held = kUsualBytesHeld)
      : run_size_((most_bytes_held / sizeof(Item)) + 1), runs_(most_bytes_held / 16) {
    latest_.reserve(std::min(run_size_, (kUsualBytesHeld / sizeof(Item)) + 1));
  }

  void Add(const Item& item) {
    latest_.push_back(item);
    if (latest_.size() == run_size_) EndRun();
  }
  // After the last Add.
  void Close() {
    if (runs_.size() == 0) return std::sort(latest_.begin(), latest_.end());
    EndRun();
    latest_.shrink_to_fit();
  }

  // Stops and returns false once `visit` does.
  bool ForEach(auto visit) const {
    if (runs_.size() == 0) return std::ranges::all_of(latest_, visit);
    const size_t piece_size =
        std::max<size_t>(run_size_ / 8 / (1 + (runs_.size() / run_size_)), 16);
    const auto refill = [&](Run& run) {
      run.piece.resize(std::min(piece_size, run.end - run.unread));
      runs_.Read(run.unread, run.piece);
      run.unread += run.piece.size();
      run.next = 0;
    };
    const auto is_later = [](const Run& one, const Run& other) {
      return other.piece[other.next] < one.piece[one.next];
    };
    std::vector<Run> heap;
    for (size_t first = 0; first < runs_.size(); first += run_size_) {
      refill(heap.emplace_back(Run{first, std::min(first + run_size_, runs_.size())}));
    }
    std::ranges::make_heap(heap, is_later);
    while (!heap.empty()) {
      std::ranges::pop_heap(heap, is_later);
      Run& run = heap.back();
      // Runs often overlap little, so one is followed for as long as it leads.
      do {
        if (!visit(run.piece[run.next])) return false;
        if (++run.next == run.piece.size()) refill(run);
      } while (!run.piece.empty() && !is_later(run, heap.front()));
      if (run.piece.empty()) {
        heap.pop_back();
      } else {
        std::ranges::push_heap(heap, is_later);
      }
    }
    return true;
  }

 private:
  struct Run {
    size_t unread;
    size_t end;
    std::vector<Item> piece = {};
    size_t next = 0;
  };

  void EndRun() {
    std::sort(latest_.begin(), latest_.end());
    for (const Item& item : latest_) runs_.Add(item);
    latest_.clear();
  }

  const size_t run_size_;
  std::vector<Item> latest_;  // After Close: all items, sorted, unless there are runs.
  ScratchLog<Item> runs_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_SCRATCH_SORTER_H_
