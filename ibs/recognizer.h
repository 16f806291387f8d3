#ifndef PMUKIT_IBS_RECOGNIZER_H_
#define PMUKIT_IBS_RECOGNIZER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/cpu.h"
#include "pmukit/ibs/generation.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/header.h"
#include "pmukit/ibs/perfdata/record.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs::internal {

struct RawSample {
  const perfdata::Record* record;
  std::optional<Pmu> pmu;    // Empty unless IBS took the sample.
  std::string_view payload;  // Empty unless it has IBS registers, and enough of them.
};

// Tells which samples of a capture are IBS samples, and which CPU took them.
class Recognizer {
 public:
  Recognizer(std::string input_name, std::optional<Generation> chosen_cpu);

  // Replaces `samples` with those among `records`. The header may have grown since the last call.
  void Recognize(const perfdata::Header& header, const std::vector<perfdata::Record>& records,
                 std::vector<RawSample>& samples);

  // What Recognize would make of that sample, if it would learn nothing from it and warn of
  // nothing. That then holds for all whose event and first word of raw data are the same.
  std::optional<RawSample> IfUsual(const perfdata::Record& record) const;

  // These describe what has been seen so far.
  Cpu cpu() const { return cpu_; }
  std::optional<Caps> first_caps() const { return first_caps_; }
  std::optional<Pmu> PmuOf(const perfdata::Event& event) const;
  // False once no event is left that could give a payload.
  bool may_find_payloads() const;
  void CountOffsetsThrough(perfdata::internal::FileStarts files) {
    diagnostics_.CountThrough(std::move(files));
  }
  std::vector<std::string> warnings() const;

 private:
  struct Role {
    std::optional<Pmu> pmu;
    bool has_raw = false;
    // The header does not say that this is IBS, but a payload of the right shape would.
    bool judged_by_shape = false;
    bool showed_other_shape = false;
    // The size and caps word of a payload that needed no warning.
    // Others that start the same need no checks.
    uint64_t sound_start = 0;
  };

  [[gnu::noinline]] void ReadHeader(const perfdata::Header& header);
  [[gnu::noinline]] std::string_view CheckedPayload(const perfdata::Record& record, Role& role);

  std::string input_name_;
  perfdata::internal::Diagnostics diagnostics_;
  std::optional<Generation> chosen_cpu_;
  std::optional<Generation> recorded_cpu_;
  Cpu cpu_;
  std::optional<Caps> first_caps_;
  std::vector<Role> roles_;  // By event.

  // What `roles_` was made from.
  std::string cpu_id_;
  size_t pmu_name_count_ = 0;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RECOGNIZER_H_
