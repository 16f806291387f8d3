// A user's program, written from what is new in the user docs of release 0.3.

#include <string>

#include "pmukit/ibs/analysis/analysis.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/annotate/report.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/diff/report.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/tests/releases/say.h"

namespace release {
namespace {

namespace ibs = pmukit::ibs;

constexpr auto kText = pmukit::ReportFormat::kText;

ibs::Capture Open() {
  return ibs::Capture(ibs::perfdata::Reader::Open("synthetic-join.data").value());
}

bool NamesTheSlowest(const std::string& text) {
  return text.find("probe_table") != std::string::npos;
}

void ReadTopology() {
  const ibs::Capture capture = Open();
  Say("topology", capture.header().node_of_cpu.size(), capture.header().ccx_of_cpu.size());
}

void Annotate(ibs::SymbolSource& symbols) {
  ibs::Capture capture = Open();
  ibs::Analysis analysis(ibs::kAnnotationQueries, {.symbols = &symbols});
  Say("added", analysis.Add(capture).ok());
  const auto functions = ibs::Annotate(analysis, /*sources=*/nullptr, /*most=*/3).value();
  Say("listing", NamesTheSlowest(ibs::RenderAnnotation(analysis, functions, kText)));
}

void Compare(ibs::SymbolSource& symbols) {
  ibs::Capture capture = Open();
  ibs::Analysis analysis(ibs::DiffQueries({}), {.symbols = &symbols});
  Say("added", analysis.Add(capture).ok());
  const ibs::Diff diff = ibs::Compare(analysis, analysis, {}).value();
  Say("diff", NamesTheSlowest(ibs::RenderDiff(diff, kText)),
      NamesTheSlowest(ibs::DiffPage(diff, {.title = "A title"}, 5)));
}

}  // namespace
}  // namespace release

int main() {
  const auto symbols = pmukit::ibs::OpenFileSymbols({}).value();
  release::ReadTopology();
  release::Annotate(*symbols);
  release::Compare(*symbols);
}
