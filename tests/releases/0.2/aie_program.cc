// A user's program, written from the user docs of release 0.2.

#include <string>
#include <string_view>

#include "pmukit/aie/ct/check.h"
#include "pmukit/aie/ct/explain.h"
#include "pmukit/aie/ct/program.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/aie/metric_sets.h"
#include "pmukit/aie/names.h"
#include "pmukit/aie/plan.h"
#include "pmukit/aie/results/analysis.h"
#include "pmukit/aie/results/report.h"
#include "pmukit/aie/settings.h"
#include "pmukit/aie/setup.h"
#include "pmukit/aie/tile_plan.h"
#include "pmukit/aie/trace/arrays.h"
#include "pmukit/aie/trace/buffer.h"
#include "pmukit/aie/trace/design_reader.h"
#include "pmukit/aie/trace/encoder.h"
#include "pmukit/aie/trace/export.h"
#include "pmukit/aie/trace/frames.h"
#include "pmukit/aie/trace/packets.h"
#include "pmukit/aie/trace/plan.h"
#include "pmukit/aie/trace/report.h"
#include "pmukit/aie/trace/spans.h"
#include "pmukit/aie/trace/summary.h"
#include "pmukit/aie/trace/trace.h"
#include "pmukit/tests/releases/say.h"

namespace release {
namespace {

namespace aie = pmukit::aie;
namespace trace = pmukit::aie::trace;
using aie::Device;
using pmukit::Input;
using pmukit::ReportFormat;

Input Open(std::string_view path) { return Input::Open(path).value(); }

void Plan() {
  const aie::Metric metrics[] = {{.signal = aie::Signal::kRunning, .channel = 1}};
  Say("metric", NameOf(metrics[0]), aie::ParseMetric(NameOf(metrics[0])).value() == metrics[0]);
  Say("set", aie::FindMetricSet("peak_read_bandwidth", aie::Module::kInterface).ok());
  aie::TilePlan plan;
  Say("refused", plan.Make(Device::kAie2ps, aie::Tile{.column = 2}, metrics).has_value());
  for (const auto& write : plan.writes()) Say("write", Hex{write.value});
  const auto settings = aie::ReadXrtIni(Open("xrt.ini"), {.columns = 2}).value();
  Say("plan", aie::MakePlan({.columns = 2}, settings.selections).ok());
  const aie::ct::ProgramFile files[] = {{"aie_runtime_control0.asm"}};
  Say("program", aie::ct::ReadProgram(files).ok());
}

void ReadAScript() {
  const aie::ct::Script script = aie::ct::ParseScript(Open("stored.ct")).value();
  int reads = 0;
  aie::ct::FollowReads(script, *script.array, [&](const auto&, const aie::Setup&) { ++reads; });
  Say("script", reads, aie::ct::Check(script, *script.array).size());
  aie::results::Analysis analysis({}, &script);
  Say("added", analysis.Add(Open("synthetic-result.json")).ok());
  for (const ReportFormat format : {ReportFormat::kText, ReportFormat::kJson, ReportFormat::kCsv}) {
    Say("empty", aie::results::RenderReport(analysis, format).empty(),
        aie::results::RenderComparison(analysis, analysis, format).empty());
  }
}

void ReadATrace() {
  const trace::Buffer buffer = trace::Buffer::Open(Open("synthetic-aie-buffer.txt")).value();
  trace::PacketReader packets(buffer);
  int frames = 0;
  trace::FrameDecoder(trace::Mode::kEventTime).Decode(*packets.Next(), [&](auto&&...) {
    ++frames;
  });
  Say("frames", frames, trace::Encoder({}).Words().size());

  const auto design = trace::ReadDesign(Open("traced-design.mlir")).value();
  const auto opened =
      trace::Trace::Open(Open("synthetic-aie-buffer.txt"), {.design = design}).value();
  int spans = 0;
  trace::ForEachSpan(opened, [&](const auto&) { ++spans; });
  Say("spans", spans,
      trace::RenderReport(opened, trace::Summarize(opened), ReportFormat::kText).empty());
  Say("exported", trace::Export(opened, trace::ExportFormat::kCsv, [](std::string_view) {
                    return absl::OkStatus();
                  }).ok());
  Say("findings", trace::CheckDesign(Open("traced-design.mlir")).value().size());
  const std::string requests[] = {"0,2:LOCK_STALL"};
  Say("planned", trace::PlanTrace(trace::ParseArray("npu1").value(), requests).ok());
}

}  // namespace
}  // namespace release

int main() {
  release::Plan();
  release::ReadAScript();
  release::ReadATrace();
}
