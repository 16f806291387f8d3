#include <algorithm>
#include <bit>
#include <map>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "pmukit/ibs/payload.h"
#include "pmukit/ibs/tally/accumulators.h"
#include "pmukit/ibs/tally/bias.h"

namespace pmukit::ibs::internal {
namespace {

constexpr pmukit::internal::Diagnostic::Kind kLost = {
    .name = "lost",
    .severity = pmukit::internal::Severity::kNote,
    .of_one = "$0: the kernel lost $1, so busy moments are under-counted",
    .of_many = "the kernel lost records of $0 captures, so busy moments are under-counted"};

class Totals final : public Accumulator {
 public:
  explicit Totals(const Setup& setup)
      : sums_(setup.sums), capture_(setup.capture), parts_(setup.workers) {}

  void Add(const Worker& worker, const EventKind& event) override {
    Part& part = parts_[worker.number];
    const std::span<const PlacedSample> samples = worker.placer->samples();
    EventUse& use =
        part.uses.try_emplace(event.id, EventUse{event, samples.front().event}).first->second;
    use.samples += samples.size();
    for (const PlacedSample& sample : samples) {
      if (!sample.raw->payload.empty()) use.control |= PayloadReader(sample.raw->payload).Next();
      part.before_first_time =
          std::min(part.before_first_time, sample.moment.time - 1);  // Time 0 wraps.
      part.last_time = std::max(part.last_time, sample.moment.time);
    }
    if (!has_facts_) return;
    for (const Facts& facts : worker.facts) {
      for (unsigned bits = facts.caveats; bits != 0; bits &= bits - 1)
        ++use.caveats[std::countr_zero(bits)];
    }
  }

  // The capture is still being read, and its sums are few, so they wait for its end.
  absl::Status Merge(std::span<const Worker> /*workers*/, size_t /*jobs*/) override {
    return absl::OkStatus();
  }

  absl::Status EndCapture(std::span<const Worker> /*workers*/) override {
    const perfdata::Header& header = capture_.header();
    Origin& origin = sums_.origins.back();
    origin.cpu =
        absl::StripAsciiWhitespace(absl::StrCat(header.cpu_description, " ", header.cpu_id));
    origin.gaps = capture_.gaps();
    if (origin.gaps.lost != 0)
      sums_.diagnostics.Add({kLost, pmukit::internal::Diagnostic::kAll, capture_.name(),
                             absl::StrCat(origin.gaps.lost, " records")});
    for (const Part& part : parts_) {
      for (const auto& [id, use] : part.uses) {
        sums_.events.try_emplace(id, use.kind);
        sums_.samples_by_event[use.kind.name] += use.samples;
        origin.events.insert(use.kind.setting);
        origin.has_ibs |=
            CaptureAccess::RecognizerOf(capture_).PmuOf(header.events[use.index]).has_value();
        NoteBiases(capture_, use, sums_.results, sums_.diagnostics);
      }
      if (part.last_time == 0) continue;
      const auto [first, last] = sums_.times.value_or(std::pair(UINT64_MAX, uint64_t{0}));
      sums_.times = {std::min(first, part.before_first_time + 1), std::max(last, part.last_time)};
    }
    return absl::OkStatus();
  }

 private:
  struct alignas(64) Part {
    std::map<uint32_t, EventUse> uses;  // By event.
    uint64_t before_first_time = UINT64_MAX;
    uint64_t last_time = 0;
  };

  ProfileSums& sums_;
  const Capture& capture_;
  // Only the other views have caveats.
  const bool has_facts_ = std::ranges::any_of(
      sums_.results, [](const ViewResult& one) { return one.query().view != View::kSamples; });
  std::vector<Part> parts_;
};

}  // namespace

std::unique_ptr<Accumulator> TotalsAccumulator(const Setup& setup) {
  return std::make_unique<Totals>(setup);
}

}  // namespace pmukit::ibs::internal
