#include "pmukit/ibs/stream/caller_finder.h"

#include "pmukit/ibs/stream/stalls.h"
#include "pmukit/ibs/stream/user_registers.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

std::optional<Passed> CallerFinder::Find(const PlacedSample& sample, const TrackedBatch& batch,
                                         const Place& access) {
  const std::optional<uint64_t> top = TopOfStack(perfdata::Sample(*sample.raw->record));
  if (!top) return std::nullopt;
  const uint64_t address = *top - 1;
  const Place last = places_.PlaceAt(batch.contexts[sample.context].user, address);
  if (last.binary == nullptr || last.binary->binary.kind != Binary::Kind::kFile)
    return std::nullopt;
  const auto [entry, is_new_call] = calls_.try_emplace({last.binary, last.offset});
  if (is_new_call) entry->second = DataOf(last.binary, namer_.symbols())->CallAt(last.offset);
  const auto [routine, start] = entry->second;
  if (routine == nullptr) return std::nullopt;
  const auto [pointer, is_new] = pointers_.try_emplace({{access.binary, access.offset}, routine});
  if (is_new) {
    pointer->second = DataOf(access.binary, namer_.symbols())->PointerAt(access.offset, *routine);
  }
  if (!pointer->second) return std::nullopt;
  const Place place = {last.binary, start + *pointer->second};
  return Passed{places_.NumberOf(place, address - last.offset + place.offset, sample.moment),
                KeyOf(place), routine->name};
}

}  // namespace pmukit::ibs::internal
