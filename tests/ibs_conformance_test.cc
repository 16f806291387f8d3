// Against the corpus: published IBS samples, real perf.data files, and an independent generator of
// synthetic captures. Its SOURCES.md gives each file's origin and the counts below.

#include <filesystem>
#include <map>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/fetch_sample.h"
#include "pmukit/ibs/op_sample.h"
#include "pmukit/ibs/testing/capture_writer.h"
#include "pmukit/tests/perf_peer.h"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

std::string IbsFile(std::string_view name) { return absl::StrCat(Corpus(), "/ibs/", name); }

std::string Generate(const std::string& options) {
  Out(absl::StrCat("python3 '", Corpus(), "/../tools/make_ibs_capture.py' a ", options));
  return TestPath("a");
}

std::string Collapsed(std::string text) {
  RE2::GlobalReplace(&text, "[ \t]+", " ");
  return text;
}

std::vector<uint64_t> HexWords(std::string_view text) {
  static const RE2 kWord("\\b([0-9a-f]{16})\\b");
  std::vector<uint64_t> words;
  for (uint64_t word = 0; RE2::FindAndConsume(&text, kWord, RE2::Hex(&word));) {
    words.push_back(word);
  }
  return words;
}

TEST(IbsConformanceTest, DumpEqualsPerfOnGeneratedCaptures) {
  int seed = 0;
  for (const char* cpu : {"zen2", "zen3", "zen4", "zen5"}) {
    for (const char* options : {"", "--random-bits", "--mem", "--random-bits --mem"}) {
      const std::string all = absl::StrCat("-n 9000 --cpu ", cpu, " --seed ", ++seed, " ", options);
      SCOPED_TRACE(all);
      ExpectDumpEqualsPerf(Generate(all));
    }
  }
}

TEST(IbsConformanceTest, GeneratedPipesAndFilesWithoutPmuCapsDecodeAlike) {
  const auto register_lines = [](const std::string& options) {
    return Out(absl::StrCat("cat ", Generate("--cpu zen5 --random-bits " + options),
                            " | pmukit ibs dump - --perf-version 2026 | grep -v PERF_RECORD"));
  };
  const std::string expected = register_lines("");
  EXPECT_TRUE(register_lines("--pipe") == expected);
  EXPECT_TRUE(register_lines("--no-pmu-caps") == expected);
  ExpectSamplesEqualPerf(Generate("--pipe -n 9000"));
}

TEST(IbsConformanceTest, PublishedSamplesDecodeAsPublished) {
  const std::string text = ReadTestFile(IbsFile("vectors/decoded.txt"));
  const RE2 block(
      R"(\[(\S+)\] zen4_ibs_extensions=(\d) wording=(\S+) spacing=(\w+) complete=(\w+)\n((?:.+\n)+))");
  std::string_view rest = text;
  std::string name;
  int zen4 = 0;
  std::string wording;
  std::string spacing;
  std::string complete;
  std::string published;
  int count = 0;
  for (; RE2::FindAndConsume(&rest, block, &name, &zen4, &wording, &spacing, &complete, &published);
       ++count) {
    const Pmu pmu = published.starts_with("ibs_op") ? Pmu::kOp : Pmu::kFetch;
    const std::vector<std::string> labels =
        pmu == Pmu::kOp
            ? std::vector<std::string>{"ibs_op_ctl",   "IbsOpRip",   "ibs_op_data", "ibs_op_data2",
                                       "ibs_op_data3", "IbsDCLinAd", "IbsDCPhysAd", "IbsBrTarget"}
            : std::vector<std::string>{"ibs_fetch_ctl", "IbsFetchLinAd", "IbsFetchPhysAd",
                                       "ic_ibs_ext_ctl"};
    std::vector<uint64_t> registers;
    std::string left_out = "PERF_RECORD";
    for (const std::string& label : labels) {
      const bool found =
          RE2::PartialMatch(published, label + R"(:\s(\w+))", RE2::Hex(&registers.emplace_back()));
      if (!found && complete == "no") absl::StrAppend(&left_out, "|", label);
    }
    CaptureWriter writer(zen4 != 0 ? kZen4Machine : kZen2Machine);
    writer.AddSample(pmu, registers);
    WriteTestFile("a", writer.Bytes());
    const std::string ours = Out(
        absl::StrCat("pmukit ibs dump a --perf-version ", wording, " | grep -vE '", left_out, "'"));
    EXPECT_EQ(spacing == "exact" ? ours : Collapsed(ours), published) << name;
  }
  EXPECT_EQ(count, 5);
}

TEST(IbsConformanceTest, PublishedRecordsGiveTheirLinesAndNoStaleField) {
  CaptureWriter names(kZen2Machine);
  perfdata::test::Writer writer;
  writer.AddEvent("ibs_fetch//pp", 10, names.attr(0).sample_type, {2024});
  writer.AddEvent("ibs_op//pp", 11, names.attr(0).sample_type, {2120});
  // perf's own records put the first sample at its published offset, after 408 bytes of header.
  for (size_t gap = 0x92050 - 408; gap > 0; gap -= std::min<size_t>(gap, 0x8000)) {
    writer.AddPlain(
        perfdata::test::RecordBytes(69, std::string(std::min<size_t>(gap, 0x8000) - 8, '\0')));
  }
  std::string bytes;
  std::string published;
  const std::string text = ReadTestFile(IbsFile("vectors/records.txt"));
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
    if (line.starts_with("38 ")) absl::StrAppend(&published, line, "\n");
    if (!line.starts_with("00")) continue;
    for (const std::string_view digits : absl::StrSplit(line.substr(6), ' ')) {
      bytes += static_cast<char>(std::stoi(std::string(digits), nullptr, 16));
    }
  }
  writer.Add(bytes);
  WriteTestFile("a", writer.Bytes());
  EXPECT_EQ(Out("pmukit ibs dump a --cpu zen2 | grep PERF_RECORD"), published);

  const FetchSample fetch = FetchSample::Decode(bytes.substr(0x3c, 36)).value();
  EXPECT_EQ(fetch.latency(), 0xbe);
  EXPECT_EQ(fetch.physical_address(), std::nullopt);
  const OpSample op = OpSample::Decode(bytes.substr(0x60 + 0x3c, 68)).value();
  EXPECT_EQ(op.rip(), 0x7fffecd43aef);
  EXPECT_EQ(op.tag_to_retire(), 7);
  EXPECT_FALSE(op.data_source() || op.linear_address() || op.physical_address() ||
               op.branch_target());
}

// The generator's own records, less PERF_SAMPLE_RAW.
constexpr char kStripRaw[] = R"(
import struct
data = bytearray(open("a", "rb").read())
at, kept = 16, data[:16]
while at < len(data):
    kind, _, size = struct.unpack_from("<IHH", data, at)
    record = data[at : at + size]
    at += size
    if kind == 64:
        record[33] &= ~4
    if kind == 9:
        del record[64 : 68 + record[64]]
        struct.pack_into("<H", record, 6, len(record))
    kept += record
open("b", "wb").write(kept)
)";

TEST(IbsConformanceTest, LevelsAndContendedLinesAgreeWithPerf) {
  const std::map<std::string, std::string> levels = {
      {"L1 or", "l1"},
      {"L2 or", "l2"},
      {"L3 or", "l3"},
      {"LFB/MAB", "miss_buffer"},
      {"core, same node", "local_cache"},
      {"Remote core", "peer_cache"},
      {"Remote node, same socket Any", "remote_cache"},
      {"Local RAM", "local_dram"},
      {"Remote node, same socket RAM", "remote_dram"},
      {"CXL", "extension_memory"}};
  const auto report = [](const std::string& arguments) {
    return json::parse(Shell("pmukit ibs report --format json " + arguments).out);
  };
  for (const std::string cpu : {"zen2", "zen3", "zen4", "zen5"}) {
    SCOPED_TRACE(cpu);
    Generate("--mem -n 30000 --pipe --cpu " + cpu);
    WriteTestFile("strip.py", kStripRaw);
    Out("python3 strip.py");
    Generate("--mem -n 30000 --cpu " + cpu);
    const json ours = report("a")["levels"];
    // Linux's summary does not mark a prefetch, so there its latency counts as a load's.
    std::map<std::string, int64_t> of_prefetches;
    const std::string prefetches =
        Shell("pmukit ibs export a --format jsonl | grep '\"prefetch\":true'").out;
    for (const std::string_view line : absl::StrSplit(prefetches, '\n', absl::SkipEmpty())) {
      const json row = json::parse(line);
      if (row["dc_miss_lat"].is_null()) continue;
      of_prefetches[row["level"]] += row["dc_miss_lat"].get<int64_t>();
    }
    const json without_raw = report("b")["levels"];
    ASSERT_EQ(without_raw.size(), ours.size());
    for (size_t i = 0; i < ours.size(); ++i) {
      for (const char* key : {"level", "samples", "loads", "stores", "misses", "store_misses"}) {
        EXPECT_EQ(without_raw[i][key], ours[i][key]) << key;
      }
      EXPECT_EQ(without_raw[i]["latency_sum"],
                ours[i]["latency_sum"].get<int64_t>() + of_prefetches[ours[i]["level"]]);
    }
    std::map<std::string, int> counts;
    for (const json& level : ours) counts[level["level"]] = level["samples"];
    counts.erase("unknown");
    std::map<std::string, int> perfs;
    const std::string text = Shell(Perf() + " mem report -i a --stdio --sort mem -n").out;
    std::string_view rest = text;
    std::string name;
    for (int count = 0; RE2::FindAndConsume(&rest, R"(% +(\d+) +(.*))", &count, &name);) {
      for (const auto& [start, level] : levels) {
        if (name.starts_with(start)) perfs[level] += count;
      }
    }
    EXPECT_EQ(counts, perfs);
    const std::string contended =
        Shell(
            Perf() +
            R"( c2c report -i a --stdio --no-source | grep -oP '^ +\d+ +\K0x\w+(?= .*%)' | sort -u)")
            .out;
    EXPECT_EQ(contended.empty(), cpu == "zen3");
    // c2c knows only HITMs. These are the lines in which perf shows two threads locking one
    // address.
    WriteTestFile("lines", contended + Out(Perf() + R"( script -i a -F tid,addr,data_src |
        awk '/LCK Yes/ { print $2, $1 }' | sort -u | cut -d' ' -f1 | uniq -d |
        while read -r at; do printf '0x%x\n' $((0x$at & ~63)); done)"));
    const std::string shared = Out("sort -u lines");
    EXPECT_NE(shared, "");
    for (const std::string file : {"a", "b"}) {
      EXPECT_EQ(Shell("pmukit ibs report --view sharing --format csv " + file +
                      " | cut -d, -f2 | grep 0x | sort")
                    .out,
                shared);
    }
  }
}

TEST(IbsConformanceTest, EveryRealCaptureCanBeCounted) {
  for (const auto& entry : std::filesystem::directory_iterator(IbsFile("container"))) {
    const std::string file = " --format json '" + entry.path().string() + "'";
    const Outcome report = Shell("pmukit ibs report --html page" + file);
    ASSERT_EQ(report.status, 0) << file << report.err;
    EXPECT_EQ(
        json::parse(report.out)["samples"].dump() + "\n",
        Shell("pmukit ibs export --format jsonl '" + entry.path().string() + "' | wc -l").out);
  }
}

TEST(IbsConformanceTest, PreZenSamplesShowNoStaleField) {
  const std::string text = ReadTestFile(IbsFile("vectors/registers.txt"));
  std::map<std::string, int> counts;
  for (const std::string_view line : absl::StrSplit(text, '\n')) {
    const std::vector<uint64_t> words = HexWords(line);
    if (line.starts_with("op ")) {
      // No op here is a load, though most hold a DcMissLat.
      const OpSample op = OpSample::Decode(Payload(0x1f, words)).value();
      EXPECT_EQ(op.dc_miss_latency(), std::nullopt) << line;
      EXPECT_EQ(op.linear_address().value_or(0), words[5]);
      ++counts[op.dc_miss() == true ? "stores that missed" : "other ops"];
    } else if (line.starts_with("fetch ")) {
      const FetchSample fetch = FetchSample::Decode(Payload(0x1f, words)).value();
      // Translation keeps the offset within a page.
      EXPECT_EQ(fetch.physical_address().value_or(words[1]) % 4096, words[1] % 4096) << line;
      ++counts[fetch.physical_address() ? "translated fetches" : "other fetches"];
    }
  }
  EXPECT_EQ(counts, (std::map<std::string, int>{{"stores that missed", 2},
                                                {"other ops", 5},
                                                {"translated fetches", 6},
                                                {"other fetches", 1}}));
}

TEST(IbsConformanceTest, RealFilesGiveTheirSampleCounts) {
  const std::string sources = ReadTestFile(IbsFile("SOURCES.md"));
  int count = 0;
  for (const auto& entry : std::filesystem::directory_iterator(IbsFile("container"))) {
    const std::string path = entry.path();
    SCOPED_TRACE(path);
    int samples = 0;
    std::string perf_reads_it;
    ASSERT_TRUE(RE2::PartialMatch(
        sources, absl::StrCat(entry.path().filename().string(), R"(` \| (\d+)\*? \| \d+ \| (\w+))"),
        &samples, &perf_reads_it));
    for (const char* command : {"pmukit ibs info $f", "cat $f | pmukit ibs info -"}) {
      const Outcome outcome = Shell(absl::StrCat("f='", path, "'; ", command, " --format json"));
      const json info = json::parse(outcome.out);
      EXPECT_EQ(outcome.status, 0);
      EXPECT_THAT(outcome.err,
                  testing::MatchesRegex(info["throttles"] > 0 ? "[^\n]*throttled[^\n]*\n" : ""));
      EXPECT_EQ(info["samples"], samples);
      EXPECT_EQ(info["op_samples"], 0);
    }
    const Outcome dump = Shell(absl::StrCat("pmukit ibs dump '", path, "'"));
    EXPECT_EQ(dump.out, "");
    EXPECT_THAT(dump.err, HasSubstr("has no raw IBS samples"));
    if (perf_reads_it == "yes" && samples > 0) ExpectSamplesEqualPerf(path);
    ++count;
  }
  EXPECT_EQ(count, 15);
}

TEST(IbsConformanceTest, RealTopologiesEqualPerfs) {
  // A Genoa with 2 nodes and 24 CCXs.
  EXPECT_EQ(ExpectTopologyEqualsPerf(IbsFile("container/quipper-branch_stack_spec.data")), 26);
  for (const char* name :
       {"perfparser-fork.zstd", "quipper-weight_struct", "quipper-group_desc-4.14",
        "quipper-piped.header_features_aligned-6.12"}) {
    EXPECT_GT(ExpectTopologyEqualsPerf(IbsFile(absl::StrCat("container/", name, ".data"))), 0);
  }
}

}  // namespace
}  // namespace pmukit::ibs::test
