#ifndef PMUKIT_AIE_SETUP_H_
#define PMUKIT_AIE_SETUP_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/container/flat_hash_map.h"
#include "pmukit/aie/device.h"
#include "pmukit/aie/metric.h"

namespace pmukit::aie {

struct CounterId {
  Tile tile;
  Module module = Module::kInterface;
  int index = 0;

  friend constexpr auto operator<=>(const CounterId&, const CounterId&) = default;
};

// What a counter really counts.
struct Measurement {
  std::optional<int> event = {};      // Empty if the counter was never set up.
  std::optional<int> slot = {};       // If the event is of a port.
  std::optional<Metric> metric = {};  // Empty if it is nothing that a plan could ask for.
};

class Setup;

namespace internal {

struct WrittenWord {
  uint32_t value = 0;
  size_t line = 0;       // Of the last write, or 0 for none.
  bool unknown = false;  // It depends on something that only a run shows.
};
WrittenWord WordAt(const Setup& setup, Tile tile, uint32_t offset);
bool IsCountingRegister(const Array& array, uint32_t address);

}  // namespace internal

// The registers of an array after some writes, followed from counter to event to slot to port. Bits
// that were never written count as zero.
class Setup {
 public:
  // The array's columns and rows do not matter here.
  explicit Setup(const Array& array) : array_(array) {}
  const Array& array() const { return array_; }

  // `line` orders the writes, from 1. Writes to other registers than those of counting are dropped.
  void Write(uint32_t address, std::optional<uint32_t> value, uint32_t mask = UINT32_MAX,
             size_t line = 1);

  std::optional<CounterId> CounterAt(uint32_t address) const;
  Measurement Measure(const CounterId& counter) const;
  // The chain behind a measurement, in words.
  std::string Explain(const CounterId& counter) const;

 private:
  using Word = internal::WrittenWord;
  friend Word internal::WordAt(const Setup& setup, Tile tile, uint32_t offset);

  Word Read(Tile tile, uint32_t offset) const;
  std::optional<Metric> MetricOf(const CounterId& counter, int event) const;
  std::optional<Metric> PortMetric(const CounterId& counter, int slot, Signal signal) const;
  std::optional<Metric> PlainMetric(const CounterId& counter, int event) const;
  std::optional<Metric> ComboMetric(const CounterId& counter, int combo) const;
  std::optional<Metric> SourceOf(CounterId counter, int event) const;
  bool IsBlockedFromOther(const CounterId& sender, int line) const;
  std::string ExplainEvent(const CounterId& counter, int event, int depth) const;
  std::optional<std::pair<int, int>> StartAndStop(const CounterId& counter) const;
  int ResetEvent(const CounterId& counter) const;

  Array array_;
  absl::flat_hash_map<uint32_t, Word> words_;
};

}  // namespace pmukit::aie

#endif  // PMUKIT_AIE_SETUP_H_
