#include "pmukit/ibs/tally/bias.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/ibs/stream/batch_reader.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"
#include "pmukit/ibs/registers.h"

namespace pmukit::ibs::internal {
namespace {

// A key that needs one of these fields, and the option of `perf record` that adds it.
struct KeyField {
  Key key;
  uint64_t fields;
  const char* option;
};

constexpr KeyField kKeyFields[] = {
    {.key = Key::kCpu, .fields = PERF_SAMPLE_CPU, .option = "--sample-cpu"},
    {.key = Key::kPage, .fields = PERF_SAMPLE_ADDR | PERF_SAMPLE_RAW, .option = "-d"},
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

}  // namespace

void Describe(const Capture& capture, std::span<const EventUse> uses, Origin& origin) {
  const perfdata::Header& header = capture.header();
  origin.gaps = capture.gaps();
  origin.cpu = absl::StripAsciiWhitespace(absl::StrCat(header.cpu_description, " ", header.cpu_id));
  for (size_t i = 0; i < uses.size(); ++i) {
    if (uses[i].samples == 0) continue;
    const perfdata::Event& event = header.events[i];
    const std::optional<Pmu> pmu = CaptureAccess::RecognizerOf(capture).PmuOf(event);
    origin.has_ibs |= pmu.has_value();
    origin.events.insert(KindOf(header, event, pmu).setting);
  }
}

std::vector<std::string> BiasesOf(const Capture& capture, std::span<const EventUse> uses,
                                  std::span<const Query> queries) {
  const auto asks = [&](View view) { return std::ranges::count(queries, view, &Query::view) > 0; };
  std::vector<std::string> notes;
  const auto note = [&](const auto&... parts) {
    notes.push_back(absl::StrCat(capture.name(), ": ", parts...));
  };
  if (capture.lost() != 0) {
    note("the kernel lost ", capture.lost(), " records, so busy moments are under-counted");
  }
  const Recognizer& recognizer = CaptureAccess::RecognizerOf(capture);
  const Traits traits = recognizer.cpu().TraitsFor(recognizer.first_caps().value_or(Caps()));
  int events = 0;
  uint64_t fields = 0;
  for (size_t i = 0; i < uses.size(); ++i) {
    const perfdata::Event& event = capture.header().events[i];
    const std::optional<Pmu> pmu = recognizer.PmuOf(event);
    if (uses[i].samples == 0) continue;
    ++events;
    fields |= event.attr.sample_type;
    if (!pmu && absl::StrContains(event.name, "ldlat")) {
      note(NameOf(event), " kept only slow loads, so its rates and latencies are biased");
    }
    if (!pmu) continue;
    for (const std::string& filter : HardwareFilters(*pmu, event.attr, uses[i].control, traits)) {
      note(NameOf(event), " kept only ", filter, ", so its rates and latencies are biased");
    }
  }
  for (const KeyField& one : kKeyFields) {
    const auto has_key = [&](const Query& query) { return KeysOf(query).Has(one.key); };
    if (events != 0 && (fields & one.fields) == 0 && std::ranges::any_of(queries, has_key)) {
      note("its samples do not tell their ", NameOf(one.key), "; record with ", one.option);
    }
  }
  if (asks(View::kSharing) &&
      (traits.generation == Generation::kZen3 || traits.generation == Generation::kZen3Ryzen)) {
    note("Zen 3 does not report modified lines, so no sharing can be found");
  }
  return notes;
}

}  // namespace pmukit::ibs::internal
