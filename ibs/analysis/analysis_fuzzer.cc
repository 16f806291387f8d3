#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/page/page.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  namespace ibs = pmukit::ibs;
  if (size == 0) return 0;
  auto reader = ibs::perfdata::Reader::Open(
      pmukit::Input::FromBytes("in", std::string(reinterpret_cast<const char*>(data), size)));
  if (!reader.ok()) return 0;
  ibs::Capture capture(*std::move(reader));
  const auto drop = [](std::string_view) { return absl::OkStatus(); };
  // The last byte picks the work.
  const unsigned choice = data[size - 1];
  if (choice % 4 == 1) {
    ExportRows(capture, {}, static_cast<ibs::RowFormat>(choice / 4 % 2), drop).IgnoreError();
  }
  if (choice % 4 == 2) {
    ExportStacks(capture, {}, static_cast<ibs::StackFormat>(choice / 4 % 2), {}, drop)
        .IgnoreError();
  }
  if (choice % 4 == 1 || choice % 4 == 2) return 0;
  const ibs::Query query = {static_cast<ibs::View>(choice / 4 % 7),
                            static_cast<ibs::Key>(choice / 32)};
  ibs::Analysis analysis({&query, 1}, {}, true);
  if (analysis.Add(capture).ok()) HtmlPage(analysis, {""}, 5, nullptr);
  return 0;
}
