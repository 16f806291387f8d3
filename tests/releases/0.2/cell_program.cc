// A user's program, written from the user docs of release 0.2.

#include "pmukit/cell/describe.h"
#include "pmukit/cell/event_names.h"
#include "pmukit/cell/explain.h"
#include "pmukit/cell/oprofile/catalog.h"
#include "pmukit/cell/oprofile/lint.h"
#include "pmukit/cell/plan.h"
#include "pmukit/cell/registers.h"
#include "pmukit/cell/run.h"
#include "pmukit/cell/spu_interval.h"
#include "pmukit/cell/spu_trace.h"
#include "pmukit/cell/trace_file.h"
#include "pmukit/tests/releases/say.h"

namespace release {
namespace {

namespace cell = pmukit::cell;
using cell::Width;

void Pack() {
  const cell::Event events[] = {{.signal = 7109}, {.signal = 7134, .count = 10000}};
  const cell::Run run = *cell::PackRun(events);
  Say("run", Hex{run.pm07_control[0]}, Hex{run.pm07_control[1]}, cell::Explain(run).size());
  [[maybe_unused]] const auto caveats = cell::CaveatsOf(run);
  const cell::Event many[] = {{2100}, {2101}, {2102}, {2103}, {2104}};
  Say("refusal", cell::ToStatus(cell::PackRun(many, Width::k32).refusal(), many, Width::k32).ok());
  Say("plan", cell::MakePlan(many).ok());
  const cell::Event event = cell::EventNames().ParseSpec("Branch_Commit:10000", Width::k32).value();
  Say("event", event.signal, event.count);
  Say("register", cell::PmControl(0x80000000).Get<"Enable">());
}

void Sample() {
  [[maybe_unused]] const auto interval = cell::SpuIntervalFor(100000);
  cell::PcHistogram histogram(cell::TraceMode::kCycles);
  Say("trace",
      cell::ReadTrace(pmukit::Input::Open("synthetic-spu-trace.txt").value(),
                      cell::TraceEncoding::kAuto, [&](auto records) { histogram.Add(records); })
          .ok());
}

void LoadACatalog() {
  Say("catalog", cell::oprofile::Load("catalog").ok(), cell::oprofile::Load("absent").ok(),
      cell::oprofile::Lint("catalog").value().empty());
}

}  // namespace
}  // namespace release

int main() {
  release::Pack();
  release::Sample();
  release::LoadACatalog();
}
