#include "pmukit/ibs/tally/bias.h"

#include <algorithm>
#include <string>
#include <vector>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Diagnostic;

// A stage that needs one of these fields, and the option of `perf record` that adds it.
struct StageField {
  unsigned stage;
  uint64_t fields;
  const char* option;
};

constexpr StageField kStageFields[] = {
    {.stage = Stage::kProcessor, .fields = PERF_SAMPLE_CPU, .option = "--sample-cpu"},
    {.stage = Stage::kPage, .fields = PERF_SAMPLE_ADDR | PERF_SAMPLE_RAW, .option = "-d"},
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

}  // namespace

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

}  // namespace pmukit::ibs::internal
