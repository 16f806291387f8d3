#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/diagnostics.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/payload.h"
#include "pmukit/ibs/profile/event_kind.h"
#include "pmukit/ibs/profile/facts.h"
#include "pmukit/ibs/profile/view_result.h"
#include "pmukit/ibs/registers.h"
#include "pmukit/ibs/tally/accumulators.h"

namespace pmukit::ibs::internal {
namespace {

// What the samples of one event in one capture showed.
struct EventUse {
  EventKind kind;
  size_t index = 0;  // In the capture's header.
  uint64_t samples = 0;
  uint64_t control = 0;  // Every bit that the control register had in any raw sample.
  std::array<uint64_t, kCaveatCount> caveats = {};
};

using pmukit::internal::Diagnostic;

// A stage that needs one of these fields, and the option of `perf record` that adds it.
struct StageField {
  unsigned stage;
  uint64_t fields;
  const char* option;
};

constexpr StageField kStageFields[] = {
    {.stage = Stage::kProcessor, .fields = PERF_SAMPLE_CPU, .option = "--sample-cpu"},
    {.stage = Stage::kPage,
     .fields = PERF_SAMPLE_ADDR | PERF_SAMPLE_RAW | PERF_SAMPLE_REGS_USER,
     .option = "-d"},
};

struct CaveatWording {
  Caveat caveat;
  View view;
  std::string_view text;  // $2 is the count.
};

constexpr CaveatWording kCaveatWordings[] = {
    {.caveat = Caveat::kNoTranslation,
     .view = View::kTlb,
     .text = "$2 accesses have no physical address, which some kernels hide for unprivileged "
             "tasks; the "
             "TLB's page sizes leave them out, as do its refill times from Zen 4 and its miss "
             "rates from Zen 5"},
    {.caveat = Caveat::kKilledFetch,
     .view = View::kFetch,
     .text = "$2 fetches were killed before they hit or missed, and count in no rate or latency"},
    {.caveat = Caveat::kMissedPrefetch,
     .view = View::kMemory,
     .text = "$2 misses are software prefetches, for which nothing waited, so they have no latency "
             "here"},
    {.caveat = Caveat::kHitModifiedInOwnL3,
     .view = View::kSharing,
     .text = "$2 HITMs came from the core's own L3 or CCX, which also gives HITM for lines that no "
             "other "
             "core uses; a line with only those has weak evidence, and may not be shared, unless "
             "two threads lock the same bytes of it"},
};

// The attributes say what was asked for, and the register also what the kernel added.
std::vector<std::string> HardwareFilters(Pmu pmu, const perf_event_attr& attr, uint64_t control,
                                         Traits traits) {
  std::vector<std::string> filters;
  const bool own_config = attr.type >= PERF_TYPE_MAX;
  const uint64_t config1 = own_config ? attr.config1 : 0;
  const uint64_t bits = (own_config ? attr.config : 0) | (traits.caps.Get<"Zen4">() ? control : 0);
  if (pmu == Pmu::kOp ? OpCtl(bits).Get<"L3MissOnly">() : FetchCtl(bits).Get<"L3MissOnly">()) {
    filters.emplace_back("L3 misses (l3missonly)");
  }
  if (pmu == Pmu::kOp && (OpConfig1(config1).Get<"ldlat">() != 0 ||
                          (traits.caps.Get<"OpLdLat">() && OpCtl(control).Get<"LdLatEn">()))) {
    filters.emplace_back("slow loads (ldlat)");
  }
  if (pmu == Pmu::kOp && OpConfig1(config1).Get<"strmst">()) {
    filters.emplace_back("streaming stores (strmst)");
  }
  if (pmu == Pmu::kFetch && FetchConfig1(config1).Get<"fetchlat">() != 0) {
    filters.emplace_back("slow fetches (fetchlat)");
  }
  return filters;
}

// Why the event's samples have nothing for the key. It is empty if they may.
std::string WhyUnknown(const KeyRow& row, const perfdata::Header& header,
                       const perfdata::Event& event) {
  for (const StageField& one : kStageFields) {
    if ((row.stages & one.stage) != 0 && (event.attr.sample_type & one.fields) == 0) {
      return absl::StrCat("its samples do not tell their ", row.name, "; record with ", one.option);
    }
  }
  const auto if_any = [](const auto& numbers) { return When(!numbers.empty(), uint32_t{0}); };
  const Subject best = {.processor = {0, if_any(header.node_of_cpu), if_any(header.ccx_of_cpu)}};
  return row.stages == Stage::kProcessor && row.id(best).first == kUnknownId
             ? absl::StrCat("its header does not tell the ", row.name, " of each CPU")
             : "";
}

// Notes why the samples of a capture that has been read are not a fair draw, or say less than the
// figures of these results suggest.
void NoteBiases(const Capture& capture, const EventUse& use, std::span<const ViewResult> results,
                pmukit::internal::Diagnostics& diagnostics) {
  const auto asks = [&](auto test) {
    return std::ranges::any_of(results, test, &ViewResult::query);
  };
  const auto asks_view = [&](View view) {
    return asks([view](Query query) { return query.view == view; });
  };
  const auto note = [&](const auto&... parts) {
    diagnostics.Add(Diagnostic::Note(absl::StrCat(capture.name(), ": ", parts...)));
  };
  const Recognizer& recognizer = CaptureAccess::RecognizerOf(capture);
  const Traits traits = recognizer.cpu().TraitsFor(recognizer.first_caps().value_or(Caps()));
  const perfdata::Event& event = capture.header().events[use.index];
  const std::optional<Pmu> pmu = recognizer.PmuOf(event);
  std::vector<std::string> filters;
  if (pmu) filters = HardwareFilters(*pmu, event.attr, use.control, traits);
  if (!pmu && absl::StrContains(event.name, "ldlat")) filters = {"slow loads"};
  for (const std::string& filter : filters) {
    note(use.kind.name, " kept only ", filter, ", so its rates and latencies are biased");
  }
  for (const KeyRow& row : AllKeys()) {
    if (!asks([&](Query query) { return query.by.Has(row.key); })) continue;
    if (const std::string why = WhyUnknown(row, capture.header(), event); !why.empty()) note(why);
  }
  if (asks_view(View::kSharing) &&
      (traits.generation == Generation::kZen3 || traits.generation == Generation::kZen3Ryzen)) {
    note("Zen 3 does not report modified lines, so no sharing can be found");
  }
  for (const CaveatWording& one : kCaveatWordings) {
    const uint64_t count = use.caveats[static_cast<size_t>(one.caveat)];
    if (count == 0 || !asks_view(one.view)) continue;
    diagnostics.Add(
        {.kind = {one.text, pmukit::internal::Severity::kNote, one.text}, .weight = count});
  }
}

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
    origin.cpu_name = absl::StripAsciiWhitespace(header.cpu_description);
    origin.has_ibs = std::ranges::any_of(header.events, [&](const perfdata::Event& event) {
      return CaptureAccess::RecognizerOf(capture_).PmuOf(event).has_value();
    });
    origin.gaps = capture_.gaps();
    if (origin.gaps.lost != 0)
      sums_.diagnostics.Add({kLost, pmukit::internal::Diagnostic::kAll, capture_.name(),
                             absl::StrCat(origin.gaps.lost, " records")});
    for (const Part& part : parts_) {
      for (const auto& [id, use] : part.uses) {
        sums_.events.try_emplace(id, use.kind);
        sums_.samples_by_event[use.kind.name] += use.samples;
        origin.events.insert(use.kind.setting);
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
