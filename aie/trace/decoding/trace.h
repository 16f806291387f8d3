#ifndef PMUKIT_AIE_TRACE_DECODING_TRACE_H_
#define PMUKIT_AIE_TRACE_DECODING_TRACE_H_

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/decoding/buffer.h"
#include "pmukit/aie/trace/decoding/design.h"
#include "pmukit/aie/trace/decoding/unit.h"
#include "pmukit/common/io/input.h"

namespace pmukit::aie::trace {
namespace internal {
class Decoder;
struct Sender;
}  // namespace internal

struct TraceOptions {
  std::optional<Design> design = {};
  // Physical columns less the design's. It is inferred unless given.
  std::optional<int> column_shift = {};
  // From 1 to 100000. The device's usual one is assumed unless given.
  std::optional<double> clock_mhz = {};
  // It sets the width of a port and the usual clock. The design's takes its place.
  std::optional<Device> device = {};
  // Called now and then in each pass over the file, with the bytes read and all its bytes.
  std::function<void(uint64_t, uint64_t)> progress = {};
  // In place of `device`, where the chip is known, as by ParseArray.
  std::optional<Array> array = {};
  // What the host measured for all that the buffer holds. A report then divides that time.
  std::optional<double> host_time_us = {};
};

// A buffer with its units found, named and aligned. It holds no frames: each use decodes them anew.
class Trace {
 public:
  // Refuses a buffer in which nothing can be decoded, with the likely causes.
  static absl::StatusOr<Trace> Open(Input input, TraceOptions options = {});

  const Buffer& buffer() const { return buffer_; }
  const TraceOptions& options() const { return options_; }
  // By slice, column, row and module. Those in execution mode are left out, with a warning.
  std::span<const Unit> units() const { return units_; }
  // The design's units that sent nothing, with physical columns.
  std::span<const UnitSetup> silent_units() const { return silent_units_; }

  std::optional<Array> array() const;
  std::optional<Device> device() const;
  std::optional<int> column_shift() const { return column_shift_; }  // If the design matches.
  double clock_mhz() const { return clock_mhz_; }

  // Of the design and the units. Each way of decoding adds those of the frames.
  const std::vector<std::string>& warnings() const { return warnings_; }

 private:
  friend class internal::Decoder;

  Trace(Buffer buffer, TraceOptions options);
  void AddUnits(std::span<const internal::Sender> senders);
  void ChooseMode(Unit& unit, std::optional<Mode> seen, bool has_start);
  absl::Status DropExecutionUnits();

  Buffer buffer_;
  TraceOptions options_;
  double clock_mhz_;
  std::vector<Unit> units_;
  std::vector<UnitSetup> silent_units_;
  std::optional<int> column_shift_;
  std::vector<std::string> warnings_;
  bool looks_full_ = false;
};

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_TRACE_H_
