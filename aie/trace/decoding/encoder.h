#ifndef PMUKIT_AIE_TRACE_DECODING_ENCODER_H_
#define PMUKIT_AIE_TRACE_DECODING_ENCODER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/decoding/frames.h"
#include "pmukit/aie/trace/decoding/registers.h"

// Writes synthetic traces, so that a test can state one in frames.
namespace pmukit::aie::trace {

// The frames of one unit.
class Encoder {
 public:
  struct Options {
    Tile tile = {0, 2};  // With its physical column.
    int packet_type = 0;
    int packet_id = 1;
    Mode mode = Mode::kEventTime;
    // The hardware pads a word rather than let any frame but Start cross into the next.
    bool pad_words = true;
  };

  explicit Encoder(const Options& options) : options_(options) {}

  // Adds the frame in its shortest form. False if this mode has no form that holds it.
  [[nodiscard]] bool Add(const Frame& frame);

  // Whole packets, the last one padded with filler. Empty if the options do not fit a header.
  std::vector<uint32_t> Words() const;

 private:
  void Append(uint64_t bits, int bytes);

  Options options_;
  std::vector<uint8_t> bytes_;
};

// The contents of a file, as mlir-aie writes it and as a dump of memory.
std::string ToText(std::span<const uint32_t> words);
std::string ToBytes(std::span<const uint32_t> words);

}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_ENCODER_H_
