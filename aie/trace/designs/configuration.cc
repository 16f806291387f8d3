#include "pmukit/aie/trace/designs/configuration.h"

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/registers.h"
#include "pmukit/aie/trace/decoding/wording.h"

namespace pmukit::aie::trace::internal {
namespace {

using aie::internal::FactsOf;

// Calls `visit(module, offset)` for each register of a row that matters to tracing.
template <typename Visit>
void ForEachRegister(const Array& array, int row, const Visit& visit) {
  const Module main = MainModuleOf(array, row);
  for (const Module module : {main, Module::kMemory}) {
    const TraceRegisters at(module);
    for (const uint32_t offset :
         {at.timer_control(), at.event_generate(), at.control0(), at.control1(), at.events(0),
          at.events(4), at.combo_inputs(), at.combo_control(), at.edge_control()}) {
      visit(module, offset);
    }
    for (int line = 0; line < kBroadcastLines; ++line) visit(module, at.broadcast(line));
    if (main != Module::kCore) break;
  }
  if (const uint32_t port_select = FactsOf(array.device, main).port_select; port_select != 0) {
    visit(main, port_select);
    visit(main, port_select + 4);
  }
  if (main == Module::kMemoryTile) visit(main, aie::internal::kChannelSelect);
}

}  // namespace

Module MainModuleOf(const Array& array, int row) {
  return row == 0                     ? Module::kInterface
         : row < array.first_core_row ? Module::kMemoryTile
                                      : Module::kCore;
}

std::optional<Module> Configuration::OwnerOf(const Array& array, Location place) {
  std::optional<Module> owner;
  ForEachRegister(array, place.tile.row, [&](Module module, uint32_t offset) {
    if (offset == place.offset) owner = module;
  });
  return owner;
}

void Configuration::Write(const RegisterWrite& write) {
  const std::optional<Module> module = OwnerOf(array_, write.place);
  if (!module) return;
  const Site site = {write.place.tile, *module};
  const TraceRegisters at(*module);
  const uint32_t offset = write.place.offset;
  const uint32_t bits = write.value.value_or(0) & write.mask;
  ++write_count_;
  if (!write.value) {
    findings.push_back(
        {Finding::Severity::kWarning, write.line,
         absl::StrCat(NameOf(site), ": a register of tracing gets a value that is no constant")});
  }
  if (offset == at.event_generate()) {
    generated_[{site, EventGenerate(bits).Get<"Event">()}] = write_count_;
    shows_triggers &= write.value.has_value();
    return;
  }
  Word& word = words_[{site.tile, offset}];
  // Clearing a register after the trace has started only tidies up.
  if (write.value == 0 && word.value != 0 && !generated_.empty()) return;
  const bool holds_events = offset == at.events(0) || offset == at.events(4);
  const bool is_set_again =
      holds_events && (word.value & write.mask) != 0 && (word.value & write.mask) != bits;
  // The buffer then holds frames of both settings.
  const bool has_two_meanings = is_set_again && !generated_.empty();
  if (is_set_again) {
    findings.push_back(
        {Finding::Severity::kWarning, write.line,
         absl::StrCat(NameOf(site), ": its events are set again, to others; ",
                      has_two_meanings ? "the trace has begun, so those positions have no names"
                                       : "the later ones name its positions")});
  }
  uint32_t value = (word.value & ~write.mask) | bits;
  for (uint32_t byte = 0xff; has_two_meanings && byte != 0; byte <<= 8) {
    if (((value ^ word.value) & byte) != 0) value &= ~byte;
  }
  word = {.value = value,
          .written = word.written | write.mask,
          .unknown = !write.value || has_two_meanings || (word.unknown && write.mask != UINT32_MAX),
          .line = write.line,
          .order = word.order == 0 ? write_count_ : word.order};
  if ((holds_events || offset == at.control0()) && (bits != 0 || !write.value) &&
      known_units_.insert(site).second) {
    units_.push_back(site);
  }
  if (offset >= at.broadcast(0) && offset < at.broadcast(kBroadcastLines)) {
    broadcasters_.insert({site, (offset - at.broadcast(0)) / 4});
  }
}

void Configuration::WriteBlock(Location first, std::span<const uint32_t> values, size_t line) {
  ForEachRegister(array_, first.tile.row, [&](Module /*module*/, uint32_t offset) {
    const size_t index = (offset - first.offset) / 4;
    if (offset < first.offset || first.offset % 4 != 0 || index >= values.size()) return;
    Write({.place = {first.tile, offset}, .value = values[index], .line = line});
  });
}

Configuration::Word Configuration::Read(Tile tile, uint32_t offset) const {
  const auto found = words_.find({tile, offset});
  return found == words_.end() ? Word() : found->second;
}

std::optional<UnplacedTile> Configuration::UnplacedAt(Tile tile) const {
  const auto found = unplaced.find(tile);
  return found == unplaced.end() ? std::nullopt : std::optional(found->second);
}

std::string Configuration::NameOf(Site site) const {
  return UnitName(site.tile, site.module, UnplacedAt(site.tile));
}

int Configuration::BroadcastAt(Site site, int line) const {
  const uint32_t value = Read(site.tile, TraceRegisters(site.module).broadcast(line)).value;
  return static_cast<int>(FactsOf(array_.device, site.module).narrow_events
                              ? Broadcast(value).Get<"Event">()
                              : WideBroadcast(value).Get<"Event">());
}

size_t Configuration::GeneratedAt(Site site, int event) const {
  const auto found = generated_.find({site, event});
  return found == generated_.end() ? 0 : found->second;
}

}  // namespace pmukit::aie::trace::internal
