#include "pmukit/tests/perf_peer.h"

#include <cstdlib>
#include <map>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/perfdata/reader.h"
#include "pmukit/ibs/perfdata/sample.h"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit {
namespace {

std::string Wording() {
  std::pair<int, int> version;
  EXPECT_TRUE(RE2::PartialMatch(Out(Perf() + " --version"), R"((\d+)\.(\d+))", &version.first,
                                &version.second));
  if (version < std::pair(6, 12)) return "6.1";
  return version.first < 7 ? "6.12" : "2026";
}

// Both greps fail if there is no such line.
void ExpectSameLines(const std::string& path, const std::string& perf_filter) {
  EXPECT_EQ(Out(absl::StrCat(Perf(), " report -D -f -i '", path, "' 2>/dev/null | ", perf_filter,
                             " >theirs && grep -q . ours && diff theirs ours | head -20")),
            "")
      << path;
}

}  // namespace

std::string Perf() {
  const char* const chosen = std::getenv("PMUKIT_PERF");
  return chosen != nullptr ? chosen : "perf";
}

void ExpectDumpEqualsPerf(const std::string& path) {
  Out(absl::StrCat("pmukit ibs dump '", path, "' -o ours --perf-version ", Wording()));
  ExpectSameLines(path, R"(grep -aP '^\w+:\t[0-9a-f]{16}|PERF_RECORD_SAMPLE\(')");
}

void ExpectSamplesEqualPerf(const std::string& path) {
  namespace perfdata = ibs::perfdata;
  perfdata::Reader reader = Must(perfdata::Reader::Open(path));
  const uint64_t origin = reader.header().pipe_mode ? 16 : 0;
  std::string lines;
  for (perfdata::Batch batch; Must(reader.Read(batch));) {
    for (const perfdata::Record& record : batch.records) {
      if (!record.is_sample()) continue;
      const perfdata::Sample sample(record);
      absl::StrAppendFormat(&lines, "%u %#x [%#x]: PERF_RECORD_SAMPLE(IP, 0x%x): %d/%d: %#x\n",
                            record.time, record.offset - origin, record.size(), record.misc(),
                            sample.pid().value_or(-1), sample.tid().value_or(-1),
                            sample.ip().value_or(0));
    }
  }
  EXPECT_EQ(reader.warnings().size(), reader.gaps().throttles != 0 ? 1 : 0);
  WriteTestFile("ours", lines);
  ExpectSameLines(path, R"(grep -aoP '\d+ \w+ \[\w+\]: PERF_RECORD_SAMPLE.*(?= period:)')");
}

int ExpectTopologyEqualsPerf(const std::string& path) {
  const std::string text =
      Out(absl::StrCat(Perf(), " report --header-only -I -f -i '", path, "' 2>&1"));
  const auto fill = [](std::string_view list, uint32_t group, std::map<uint32_t, uint32_t>& map) {
    for (std::string first, last; RE2::FindAndConsume(&list, R"((\d+)-?(\d*))", &first, &last);) {
      for (int cpu = std::stoi(first); cpu <= std::stoi(last.empty() ? first : last); ++cpu)
        map[cpu] = group;
    }
  };
  int groups = 0;
  ibs::perfdata::Header theirs;
  std::string_view list;
  uint32_t number = 0;
  for (std::string_view rest = text;
       RE2::FindAndConsume(&rest, R"(node(\d+) cpu list : (.*))", &number, &list); ++groups) {
    fill(list, number, theirs.node_of_cpu);
  }
  // perf lists the caches in the order of their lowest CPUs.
  number = 0;
  for (std::string_view rest = text; RE2::FindAndConsume(&rest, R"( L3 .*\[(.*)\])", &list);
       ++groups) {
    fill(list, number++, theirs.ccx_of_cpu);
  }
  const ibs::perfdata::Reader reader = Must(ibs::perfdata::Reader::Open(path));
  EXPECT_EQ(reader.header().node_of_cpu, theirs.node_of_cpu) << path;
  EXPECT_EQ(reader.header().ccx_of_cpu, theirs.ccx_of_cpu) << path;
  return groups;
}

}  // namespace pmukit
