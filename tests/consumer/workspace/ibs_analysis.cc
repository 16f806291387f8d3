// Usage: ibs_analysis CAPTURE

#include <iostream>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/analysis/export.h"
#include "pmukit/ibs/annotate/annotate.h"
#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/diff/diff.h"
#include "pmukit/ibs/layout/layout.h"
#include "pmukit/ibs/symbols/file_symbols.h"

namespace ibs = pmukit::ibs;

int main(int /*argc*/, char** argv) {
  const auto symbols = ibs::OpenFileSymbols({}).value();
  const ibs::Selection selection = {.symbols = symbols.get()};

  std::vector<ibs::Query> queries = ibs::DiffQueries({});
  queries.insert(queries.end(), ibs::kAnnotationQueries.begin(), ibs::kAnnotationQueries.end());
  queries.push_back(ibs::kLayoutQuery);
  ibs::Analysis analysis(queries, selection);
  ibs::Capture capture(ibs::perfdata::Reader::Open(argv[1]).value());
  if (!analysis.Add(capture).ok()) return 1;
  std::cout << "costliest " << ibs::Annotate(analysis, nullptr).value().at(0).name << '\n'
            << "types " << ibs::RankLayouts(analysis).value().size() << '\n'
            << "change " << ibs::Compare(analysis, analysis, {}).value().total.change.value()
            << '\n';

  std::string parquet;
  const auto append = [&](std::string_view bytes) {
    parquet += bytes;
    return absl::OkStatus();
  };
  ibs::Capture again(ibs::perfdata::Reader::Open(argv[1]).value());
  const uint64_t rows = ibs::ExportParquet(again, selection, {}, append).value();
  std::cout << parquet.substr(0, 4) << ' ' << rows << '\n';
}
