#ifndef PMUKIT_AIE_TRACE_DESIGNS_MODULE_WRITER_H_
#define PMUKIT_AIE_TRACE_DESIGNS_MODULE_WRITER_H_

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "pmukit/aie/device.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/aie/trace/designs/configuration.h"
#include "pmukit/aie/trace/designs/ports.h"

namespace pmukit::aie::trace::internal {

// Turns the settings of one module into masked writes, one for each register that they touch.
class ModuleWriter {
 public:
  ModuleWriter(Device device, Site site) : device_(device), site_(site), at_(site.module) {}

  // For the writes that later settings begin.
  void SetLine(size_t line) { line_ = line; }

  void SetMode(uint64_t mode);
  void SetStart(uint64_t event);
  void SetStop(uint64_t event);
  void SetPacketType(uint64_t type);
  void SetPacketId(uint64_t id);
  void SetEvent(int position, uint64_t event);
  void SetPort(int slot, Port port);
  void SetChannel(Direction direction, int selector, uint64_t channel);
  void SetEdge(int edge, uint64_t event, bool rising, bool falling);
  void SetComboInput(int input, uint64_t event);
  void SetComboLogic(int combo, uint64_t logic);
  void SetBroadcast(int line, uint64_t event);
  void SetTimerReset(uint64_t event);
  void Generate(uint64_t event);

  // False once a value or an index did not fit, and so was left out.
  bool all_fit() const { return all_fit_; }
  const std::vector<RegisterWrite>& writes() const { return writes_; }
  void ApplyTo(Configuration& configuration) const;

 private:
  template <typename Register, FieldName kField>
  void Set(uint32_t offset, int index, uint64_t value);

  Device device_;
  Site site_;
  TraceRegisters at_;
  size_t line_ = 0;
  bool all_fit_ = true;
  std::vector<RegisterWrite> writes_;
};

}  // namespace pmukit::aie::trace::internal

#endif  // PMUKIT_AIE_TRACE_DESIGNS_MODULE_WRITER_H_
