#ifndef PMUKIT_IBS_STREAM_STALL_SURVEY_H_
#define PMUKIT_IBS_STREAM_STALL_SURVEY_H_

#include <cstdint>
#include <optional>
#include <span>

#include "absl/container/flat_hash_map.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/footprint.h"
#include "pmukit/ibs/stream/placer.h"
#include "pmukit/ibs/stream/stalls.h"

namespace pmukit::ibs::internal {

// One worker's evidence of where a clock's samples wait for memory. That a sample follows a load is
// none, since the load may be the first instruction after a mispredicted branch.
class alignas(64) StallSurvey {
 public:
  // Whether the capture has a clock, and may have any evidence.
  static bool Suits(const Capture& capture);

  explicit StallSurvey(uint64_t l2_cache_bytes);

  // It takes batches that are sorted by time, with their waits.
  void Add(const Placer& placer);
  // There are none if no sample had any evidence. It empties the surveys.
  static std::optional<Stalls> Judge(std::span<StallSurvey> surveys);

 private:
  // Of one instruction.
  struct Evidence {
    void Merge(const Evidence& other);

    Footprint footprint;  // Its addresses, or if those are lost the pointers that it loaded.
    CodeKey block = {};
    uint64_t waits = 0;
    uint64_t pointers = 0;
    uint64_t in_large_mappings = 0;  // Of the waits whose address is lost.
    uint64_t ibs_accesses = 0;
    uint64_t ibs_far_accesses = 0;
    bool touches_memory = false;
    bool starts_block = false;
    bool walks = false;
    bool is_behind_slot = false;
  };
  // The last sample that touched a line.
  struct LineUse {
    int32_t tid;
    std::optional<uint32_t> cpu;
    uint64_t time;
    uint32_t handovers = 0;
    Stretch handed_over = {};
    bool is_written = false;
  };

  void AddIbs(const Placer& placer, const PlacedSample& sample);
  void AddWait(const Placer& placer, const PlacedSample& sample, const Wait& wait);
  void AddLostAddress(const Context& context, const PlacedSample& sample, const Waiter& waiter,
                      Evidence& evidence) const;
  void AddLineUse(const Context& context, const PlacedSample& sample, const Wait& wait);
  Evidence& EvidenceAt(const Placer& placer, uint32_t place);

  uint64_t cache_bytes_;
  bool has_registers_ = false;
  bool has_ibs_ = false;
  absl::flat_hash_map<CodeKey, Evidence> code_;
  absl::flat_hash_map<CodeKey, Evidence> passed_;     // By the pointers that routines are passed.
  absl::flat_hash_map<CacheLineKey, LineUse> lines_;  // Of one batch.
  absl::flat_hash_map<CacheLineKey, Stretch> contended_lines_;
  SteadySlots slots_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_STALL_SURVEY_H_
