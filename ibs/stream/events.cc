#include "pmukit/ibs/stream/events.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "pmukit/common/text/plain_text.h"
#include "pmukit/ibs/family.h"
#include "pmukit/ibs/perf_event.h"

namespace pmukit::ibs::internal {
namespace {

constexpr double kMostCyclesPerNs = 6;
constexpr double kMostEventsPerCycle = 8;

// The numbers of PMUs and tracepoints differ from machine to machine, but their names do not.
std::string WhatIsCounted(const perfdata::Header& header, const perfdata::Event& event) {
  const perf_event_attr& attr = event.attr;
  if (attr.type == PERF_TYPE_TRACEPOINT && !event.name.empty()) return event.name;
  const auto pmu = header.pmu_names.find(attr.type);
  const bool is_named = attr.type >= PERF_TYPE_MAX && pmu != header.pmu_names.end();
  return absl::StrCat(is_named ? pmu->second : absl::StrCat(attr.type), "/", attr.config, ",",
                      attr.config1, ",", attr.config2, "/");
}

}  // namespace

std::string NameOf(const perfdata::Event& event) {
  return event.name.empty() ? absl::StrCat("event ", event.index)
                            : pmukit::internal::PlainText(event.name);
}

EventKind KindOf(const perfdata::Header& header, const perfdata::Event& event,
                 std::optional<Pmu> pmu) {
  const perf_event_attr& attr = event.attr;
  const bool is_clock =
      attr.type == PERF_TYPE_SOFTWARE &&
      (attr.config == PERF_COUNT_SW_CPU_CLOCK || attr.config == PERF_COUNT_SW_TASK_CLOCK);
  // On a machine with two kinds of core, the upper half names one.
  bool counts_cycles = attr.type == PERF_TYPE_HARDWARE &&
                       static_cast<uint32_t>(attr.config) == PERF_COUNT_HW_CPU_CYCLES;
  EventKind kind = {
      .key = WhatIsCounted(header, event), .name = NameOf(event), .setting = NameOf(event)};
  if (pmu) {
    const Request request = ExplainAttr(attr, *pmu);
    counts_cycles = pmu == Pmu::kOp && !request.cnt_ctl;
    kind.key = kind.setting =
        absl::StrCat(ibs::NameOf(*pmu), "/", absl::StrJoin(PerfTerms(request), ","), "/");
  }
  kind.modes = absl::StrCat(attr.exclude_kernel != 0 ? " in user code" : "",
                            attr.exclude_user != 0 ? " in the kernel" : "");
  kind.setting += kind.modes;
  kind.follows_time = is_clock || counts_cycles;
  kind.times_loads = event.layout.Has(perfdata::SampleField::kWeight) ||
                     (pmu == Pmu::kOp && event.layout.Has(perfdata::SampleField::kRaw));
  kind.most_per_ns = is_clock ? 1 : kMostCyclesPerNs * (counts_cycles ? 1 : kMostEventsPerCycle);
  return kind;
}

}  // namespace pmukit::ibs::internal
