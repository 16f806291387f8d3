#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>
#include <string>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "benchmark/benchmark.h"
#include "pmukit/bench/hot_path.h"
#include "pmukit/cell/oprofile/catalog.h"
#include "pmukit/cell/plan.h"
#include "pmukit/cell/test_events.h"
#include "pmukit/cell/trace_file.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit::bench {
namespace {

using namespace cell;

// A catalogue of about the real one's size, which is removed with its last user.
std::shared_ptr<const std::string> WriteCatalog() {
  const std::string folder =
      std::filesystem::temp_directory_path() / absl::StrCat("pmukit-catalog-", getpid());
  std::filesystem::create_directory(folder);
  std::ofstream events(folder + "/events");
  std::ofstream masks(folder + "/unit_masks");
  for (const Signal& signal : AllSignals()) {
    if (signal.oprofile_name.empty()) continue;
    events << absl::StrFormat(
        "event:%#x counters:0,1,2,3 um:PPU_%d_cycles        minimum:10000\tname:%s\t: %s. %s.\n",
        signal.number, signal.number / 7 % 16, signal.name(), signal.description,
        signal.description);
  }
  for (int mask = 0; mask < 16; ++mask) {
    masks << "name:PPU_" << mask << "_cycles type:bitmask default:0x013\n";
    for (int bit = 0; bit < 7; ++bit) {
      masks << absl::StrFormat("\t0x%03x The meaning of bit %d\t\t[optional ]\n", 1 << bit, bit);
    }
  }
  return {new std::string(folder), [](const std::string* path) {
            std::filesystem::remove_all(*path);
            delete path;
          }};
}

// PMUKIT_CELL_CATALOG can name a real one.
Work LoadCatalog() {
  const char* const real = std::getenv("PMUKIT_CELL_CATALOG");
  const auto folder = real != nullptr ? std::make_shared<const std::string>(real) : WriteCatalog();
  std::ifstream events(*folder + "/events");
  return WorkOn(
      std::string(std::istreambuf_iterator<char>(events), {}), 1,
      [folder](const std::string&) { benchmark::DoNotOptimize(Must(oprofile::Load(*folder))); });
}

Work PackRuns() {
  std::mt19937 random(1);
  std::vector<Event> events;
  while (events.size() < 4 << 12) {
    const std::vector<Event> run = RandomEvents(4, 2, random);
    if (PackRun(run).ok()) events.insert(events.end(), run.begin(), run.end());
  }
  return WorkOn(events, events.size() / 4, [](const std::vector<Event>& all) {
    for (size_t i = 0; i < all.size(); i += 4) benchmark::DoNotOptimize(PackRun({&all[i], 4}));
  });
}

Work PlanEverySignal() {
  std::vector<Event> events;
  for (const Signal& signal : AllSignals()) events.push_back({signal.number});
  return WorkOn(events, 1, [](const std::vector<Event>& all) {
    benchmark::DoNotOptimize(Must(MakePlan(all)));
  });
}

// Each SPU is anywhere in its local store, which is the worst case.
Work CountTrace() {
  constexpr size_t kRecords = 1 << 19;
  std::mt19937_64 random(1);
  std::vector<uint64_t> halves(2 * kRecords);
  for (uint64_t& half : halves) half = random();
  return WorkOn(
      halves, kRecords,
      [histogram =
           std::make_shared<PcHistogram>(TraceMode::kCycles)](const std::vector<uint64_t>& all) {
        Must(ReadTrace(
            Input::FromView("trace", {reinterpret_cast<const char*>(all.data()), 8 * all.size()}),
            TraceEncoding::kBigEndian, [&](auto records) { histogram->Add(records); }));
      });
}

}  // namespace

std::vector<HotPath> CellPaths() {
  return {{"cell/load_catalog", "catalogue", LoadCatalog},
          {"cell/pack", "run of four events", PackRuns},
          {"cell/plan", "list of all 443 events", PlanEverySignal},
          {"cell/count_trace", "record", CountTrace}};
}

}  // namespace pmukit::bench
