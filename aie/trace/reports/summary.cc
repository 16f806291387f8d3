#include "pmukit/aie/trace/reports/summary.h"

#include <cstddef>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/trace/decoding/decoder.h"
#include "pmukit/aie/trace/decoding/wording.h"
#include "pmukit/aie/trace/reports/division.h"
#include "pmukit/aie/trace/reports/tally.h"
#include "pmukit/aie/trace/reports/word_cache.h"

namespace pmukit::aie::trace {

Summary Summarize(const Trace& trace) {
  std::vector<internal::Tally> tallies(trace.units().begin(), trace.units().end());
  internal::Decoder decoder(trace);
  std::vector<internal::WordCache> caches;
  caches.reserve(tallies.size());
  for (size_t i = 0; i < tallies.size(); ++i) {
    caches.emplace_back(decoder.DecoderOf(i), decoder.ReporterOf(i), tallies[i], tallies.size());
  }
  decoder.Route([&](size_t unit, const Packet& packet) {
    caches[unit].Decode(packet);
    return true;
  });
  for (internal::WordCache& cache : caches) cache.Flush();

  Summary summary = {{}, decoder.Warnings()};
  std::vector<std::string> strays;
  for (size_t i = 0; i < tallies.size(); ++i) {
    const Unit& unit = trace.units()[i];
    summary.units.push_back(tallies[i].Finish(unit, decoder.CourseOf(i)));
    for (int position = 0; unit.setup && position < kPositions; ++position) {
      if (unit.EventAt(position) != nullptr || summary.units[i].events[position].cycles == 0)
        continue;
      strays.push_back(absl::StrCat(NameOf(unit), ", position ", position));
    }
  }
  if (!strays.empty()) {
    summary.warnings.push_back(
        "these positions have events, but the design puts none there, so it may not be this "
        "trace's: " +
        internal::Listed(strays));
  }
  if (const std::optional<std::string> doubt = internal::DoubtOfHostTime(trace, summary))
    summary.warnings.push_back(*doubt);
  return summary;
}

}  // namespace pmukit::aie::trace
