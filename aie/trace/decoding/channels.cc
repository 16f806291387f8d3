#include "pmukit/aie/trace/decoding/channels.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/packets.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::trace::internal {
namespace {

using Headers = absl::flat_hash_set<uint32_t>;  // One for each unit.

Headers ReadUpTo(uint64_t end, PacketScanner& scanner) {
  Headers headers;
  scanner.StopAt(end);
  while (const Packet* const packet = scanner.Next()) {
    if (packet->state == Packet::State::kWhole) headers.insert(packet->header.raw());
  }
  return headers;
}

absl::Status Unclear(const Buffer& buffer, const Slice& slice) {
  return absl::InvalidArgumentError(absl::StrCat(
      buffer.name(),
      ": some units of the dispatch sent nothing, so it is not clear whether the "
      "compiler spread the trace of ",
      pmukit::internal::Quoted(slice.name),
      " over two channels, which doubles its slice; give the build's input_with_addresses.mlir or "
      "its instructions as the design"));
}

void Double(std::span<Slice> from_it_on) {
  const uint64_t size = from_it_on.front().end - from_it_on.front().start;
  for (Slice& slice : from_it_on) {
    if (&slice != from_it_on.data()) slice.start += size;
    if (slice.end != Slice::kToEnd) slice.end += size;
  }
}

}  // namespace

// Each channel fills one half of a doubled slice, and each unit sends to one channel. So a slice is
// single if its first half has all its units, or if one of them sends after that half too.
absl::Status FitSlicesToChannels(const Buffer& buffer, Design& design) {
  const std::span<Slice> slices = design.slices;
  const auto may_move_others = [](const Slice& slice) {
    return slice.units_to_spread > 1 && slice.end != Slice::kToEnd;
  };
  if (std::ranges::none_of(slices, may_move_others)) return absl::OkStatus();
  PacketScanner scanner(buffer);
  const Slice* doubled = nullptr;
  for (size_t i = 0; i < slices.size(); ++i) {
    const Slice& slice = slices[i];
    if (slice.end == Slice::kToEnd && doubled == nullptr) break;
    const Headers first = ReadUpTo(slice.end, scanner);
    PMUKIT_RETURN_IF_ERROR(scanner.status());
    if (first.size() >= slice.units_to_spread) continue;
    if (may_move_others(slice)) {
      PacketScanner ahead = scanner;
      const Headers second = ReadUpTo((2 * slice.end) - slice.start, ahead);
      const bool are_apart =
          std::ranges::none_of(second, [&](uint32_t header) { return first.contains(header); });
      if (are_apart && !first.empty() && first.size() + second.size() == slice.units_to_spread) {
        Double(slices.subspan(i));
        ReadUpTo(slice.end, scanner);
        doubled = &slice;
        continue;
      }
      if (are_apart && !(second.empty() && ReadUpTo(Slice::kToEnd, ahead).empty()))
        return Unclear(buffer, slice);
    }
    // The second half may have been the next design's, unless all that follows fits too.
    if (doubled != nullptr) return Unclear(buffer, *doubled);
  }
  return absl::OkStatus();
}

}  // namespace pmukit::aie::trace::internal
