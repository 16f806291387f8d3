#include "pmukit/aie/trace/designs/module_writer.h"

#include <algorithm>

#include "pmukit/aie/registers.h"

namespace pmukit::aie::trace::internal {

template <typename Register, FieldName kField>
void ModuleWriter::Set(uint32_t offset, int index, uint64_t value) {
  constexpr const Placement& kPlace = Register::template kPlacement<kField>;
  if (!kPlace.HasIndex(index) || !kPlace.Fits(value)) {
    all_fit_ = false;
    return;
  }
  auto write =
      std::ranges::find(writes_, offset, [](const RegisterWrite& w) { return w.place.offset; });
  if (write == writes_.end()) write = writes_.insert(write, {{site_.tile, offset}, 0, 0, line_});
  write->value = kPlace.Put(*write->value, value, index);
  write->mask |= kPlace.Mask(index);
}

void ModuleWriter::SetMode(uint64_t mode) { Set<Control0, "Mode">(at_.control0(), 0, mode); }
void ModuleWriter::SetStart(uint64_t event) { Set<Control0, "Start">(at_.control0(), 0, event); }
void ModuleWriter::SetStop(uint64_t event) { Set<Control0, "Stop">(at_.control0(), 0, event); }
void ModuleWriter::SetPacketType(uint64_t type) { Set<Control1, "Type">(at_.control1(), 0, type); }
void ModuleWriter::SetPacketId(uint64_t id) { Set<Control1, "Id">(at_.control1(), 0, id); }

void ModuleWriter::SetEvent(int position, uint64_t event) {
  Set<Events, "Event">(at_.events(position), position < kPositions ? position % 4 : -1, event);
}

void ModuleWriter::SetPort(int slot, Port port) {
  const uint32_t offset =
      aie::internal::FactsOf(device_, site_.module).port_select + (slot / 4 * 4);
  const int index = slot < aie::internal::kSlotCount ? slot % 4 : -1;
  Set<PortSelect, "Port">(offset, index, port.index);
  Set<PortSelect, "Master">(offset, index, port.master ? 1 : 0);
}

void ModuleWriter::SetChannel(Direction direction, int selector, uint64_t channel) {
  if (direction == Direction::kMm2s) {
    Set<ChannelSelect, "Mm2s">(aie::internal::kChannelSelect, selector, channel);
  } else {
    Set<ChannelSelect, "S2mm">(aie::internal::kChannelSelect, selector, channel);
  }
}

void ModuleWriter::SetEdge(int edge, uint64_t event, bool rising, bool falling) {
  Set<EdgeControl, "Event">(at_.edge_control(), edge, event);
  Set<EdgeControl, "Rising">(at_.edge_control(), edge, rising ? 1 : 0);
  Set<EdgeControl, "Falling">(at_.edge_control(), edge, falling ? 1 : 0);
}

void ModuleWriter::SetComboInput(int input, uint64_t event) {
  Set<ComboInputs, "Input">(at_.combo_inputs(), input, event);
}

void ModuleWriter::SetComboLogic(int combo, uint64_t logic) {
  Set<ComboControl, "Logic">(at_.combo_control(), combo, logic);
}

void ModuleWriter::SetBroadcast(int line, uint64_t event) {
  Set<WideBroadcast, "Event">(at_.broadcast(line), line >= 0 && line < kBroadcastLines ? 0 : -1,
                              event);
}

void ModuleWriter::SetTimerReset(uint64_t event) {
  Set<TimerControl, "ResetEvent">(at_.timer_control(), 0, event);
}

void ModuleWriter::Generate(uint64_t event) {
  Set<EventGenerate, "Event">(at_.event_generate(), 0, event);
}

void ModuleWriter::ApplyTo(Configuration& configuration) const {
  for (const RegisterWrite& write : writes_) configuration.Write(write);
}

}  // namespace pmukit::aie::trace::internal
