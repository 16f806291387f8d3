// Prints the address and latency of each sampled load that waited for DRAM.

#include <iostream>
#include <string>
#include <utility>

#include "pmukit/ibs/capture.h"

namespace {

namespace ibs = pmukit::ibs;

absl::Status PrintDramLoads(const char* path) {
  absl::StatusOr<ibs::perfdata::Reader> reader = ibs::perfdata::Reader::Open(path);
  if (!reader.ok()) return reader.status();
  ibs::Capture capture(*std::move(reader));
  absl::Status status = capture.ForEachSample(
      [](const ibs::perfdata::Sample& sample, const ibs::OpSample& op) {
        if (op.data_source() != ibs::DataSource::kDram) return;
        std::cout << std::hex << sample.ip().value_or(0) << ' ' << std::dec
                  << op.dc_miss_latency().value_or(0) << '\n';
      },
      [](const ibs::perfdata::Sample&, const ibs::FetchSample&) {});
  for (const std::string& warning : capture.warnings()) std::cerr << warning << '\n';
  return status;
}

}  // namespace

int main(int argc, char** argv) {
  const absl::Status status = PrintDramLoads(argc > 1 ? argv[1] : "perf.data");
  if (!status.ok()) std::cerr << status.message() << '\n';
  return status.ok() ? 0 : 1;
}
