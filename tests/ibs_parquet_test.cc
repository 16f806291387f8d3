// `ibs export --format parquet`, as the tests' own reader sees it.

#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "nlohmann/json.hpp"
#include "pmukit/common/io/test_files.h"
#include "pmukit/common/parquet/test_reader.h"
#include "pmukit/ibs/testing/program.h"
#include "pmukit/ibs/testing/synthetic.h"
#include "pmukit/tests/shell.h"
#include "re2/re2.h"

namespace pmukit::ibs::test {
namespace {

using nlohmann::json;
using perfdata::test::U32;
using perfdata::test::Words;
using pmukit::internal::parquet::test::File;
using pmukit::internal::parquet::test::Read;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

const std::string kExport = "pmukit ibs export --format parquet ";
const std::string kExample = "examples/synthetic-join.data ";

struct Exported : File {
  std::string warnings;
};

Exported Export(const std::string& arguments) {
  const Outcome outcome = Shell(kExport + arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return {Read(outcome.out), outcome.err};
}

Exported Export(const CaptureWriter& writer, const std::string& options = "") {
  WriteTestFile("a", writer.Bytes());
  return Export("a " + options);
}

void AddOp(CaptureWriter& writer, uint64_t ip, const Moment& moment = {}) {
  writer.AddSample(Pmu::kOp, {0x60000, ip, 0, 0, 0, 0, 0, 0}, moment);
}

void ExpectCellsOfJsonLines(const std::string& arguments) {
  const File file = Export(arguments);
  const std::string lines = Shell("pmukit ibs export --format jsonl " + arguments).out;
  size_t row = 0;
  for (const std::string_view line : absl::StrSplit(lines, '\n', absl::SkipEmpty())) {
    const json object = json::parse(line);
    for (const auto& [name, value] : object.items()) {
      std::string expected = value.is_null()     ? "NULL"
                             : value.is_string() ? value.get<std::string>()
                                                 : value.dump();
      if (value.is_string() && file.types.at(name) == "UBIGINT") {
        expected = absl::StrCat(std::stoull(expected, nullptr, 16));
      }
      ASSERT_EQ(file.cells.at(name).at(row), expected) << name << " in row " << row;
    }
    ++row;
  }
  EXPECT_GT(row, 0);
  EXPECT_EQ(file.cells.at("kind").size(), row);
}

TEST(ParquetTest, HasTheCellsOfTheOtherFormats) {
  ExpectCellsOfJsonLines(kExample + "--data --symbol 'probe|count' --time +0.001,+0.01");
  for (const Machine& machine : {kZen3Machine, kZen6Machine}) {
    CaptureWriter writer = Synthesize({.machine = machine, .samples = 500, .random_bits = true});
    writer.AddName(CaptureWriter::kPid, "=a,\"b\"\n\xff", {1});
    writer.AddName(CaptureWriter::kPid + 1, "", {1});
    AddOp(writer, 1, {.time = 6'000'000'000'000, .cpu = UINT32_MAX, .pid = UINT32_MAX});
    WriteTestFile("a", writer.Bytes());
    ExpectCellsOfJsonLines("a");
  }
}

// Stored files depend on this. Add to it, and change nothing that is there.
TEST(ParquetTest, SchemaOneKeepsItsColumnsAndTypes) {
  const std::map<std::string, std::string> names_by_type = {
      {"BIGINT",
       "time cpu pid tid period tag_to_retire completion_to_retire access_bytes dc_miss_lat "
       "open_misses tlb_refill_lat page_size fetch_lat data_offset"},
      {"UBIGINT",
       "ip branch_target data_address data_physical_address fetch_physical_address code_offset "
       "wait_address"},
      {"BOOLEAN",
       "microcode branch branch_taken branch_mispredicted branch_return branch_fused load store "
       "prefetch locked misaligned uncacheable write_combining streaming_store dc_miss "
       "miss_joined_another remote_node remote_socket l2_miss l1_tlb_miss l2_tlb_miss "
       "fetch_completed op_cache_miss ic_miss fetch_l3_miss waited_on_memory"},
      {"VARCHAR",
       "kind host event thread symbol binary line level data_source line_state data_mapping "
       "data_variable data_type data_member data_array allocation cpu_generation build_id"},
      {"VARCHAR[]", "call_chain"}};
  std::map<std::string, std::string> expected;
  for (const auto& [type, names] : names_by_type) {
    for (const std::string_view name : absl::StrSplit(names, ' ')) expected.emplace(name, type);
  }
  const File file = Export(kExample + "--data --call-chain");
  EXPECT_EQ(file.types, expected);
  EXPECT_EQ(file.metadata.at("pmukit.ibs.schema_version"), "2");

  std::map<std::string, std::string> documented;
  const std::string page = ReadTestFile("docs/ibs-exports.md");
  std::string_view rest = page;
  for (std::string names, type;
       RE2::FindAndConsume(&rest, R"(\n\| (`[^|]*`) \| `([A-Z[\]]+)` \|)", &names, &type);) {
    for (const std::string_view name :
         absl::StrSplit(names, absl::ByAnyChar("`, "), absl::SkipEmpty())) {
      documented.emplace(name, type);
    }
  }
  EXPECT_EQ(documented, expected);
}

TEST(ParquetTest, TheColumnsOfTheCsvComeFirst) {
  for (const std::string data : {"", "--data"}) {
    const std::string csv = Shell(absl::StrCat("pmukit ibs export ", kExample, data)).out;
    EXPECT_EQ(
        absl::StrJoin(
            Export(absl::StrCat(kExample, data, " --label b=1 --call-chain --label a=2")).names,
            ","),
        csv.substr(0, csv.find('\n')) + ",cpu_generation,build_id,code_offset,call_chain,b,a");
  }
}

TEST(ParquetTest, EachRowSaysWhereItIsFrom) {
  CaptureWriter writer(kZen3Machine);
  AddOp(writer, 1, {.period = 7});
  writer.AddSample(Pmu::kFetch, {0, 1, 0, 0}, {.time = 2000, .period = 9});
  writer.AddRecord(PERF_RECORD_LOST, Words({501, 42}), {3000});
  const File file = Export(writer);
  EXPECT_THAT(file.cells.at("host"), ElementsAre("synthetic", "synthetic"));
  EXPECT_THAT(file.cells.at("cpu_generation"), ElementsAre("zen3", "zen3"));
  EXPECT_THAT(file.cells.at("event"), ElementsAre("ibs_op//", "ibs_fetch//"));
  EXPECT_THAT(file.cells.at("period"), ElementsAre("7", "9"));
  EXPECT_EQ(file.metadata.at("pmukit.ibs.lost"), "42");
  EXPECT_THAT(Export(writer, "--cpu zen2").cells.at("cpu_generation"), ElementsAre("zen2", "zen2"));
}

// As in `ibs info`: generations before Zen 4 share their caps words.
TEST(ParquetTest, AKilledRecordingHasNoHostAndPerhapsNoGeneration) {
  for (const auto& [machine, generation] :
       {std::pair(kZen3Machine, "NULL"), {kZen5Machine, "zen5"}}) {
    CaptureWriter writer(machine);
    AddOp(writer, 1);
    WriteTestFile("a", writer.KilledBytes());
    const Exported file = Export("a");
    EXPECT_THAT(file.cells.at("cpu_generation"), ElementsAre(generation));
    EXPECT_THAT(file.cells.at("host"), ElementsAre("NULL"));
    EXPECT_THAT(file.warnings, HasSubstr("1 of 1 rows have no host"));
    EXPECT_THAT(file.warnings, HasSubstr("does not name its events"));
    const Exported named = Export("a --label Host=shop-1");
    EXPECT_THAT(named.cells.at("host"), ElementsAre("shop-1"));
    EXPECT_THAT(named.warnings, testing::Not(HasSubstr("no host")));
  }
}

// As an old perf writes it, with no size.
std::string BuildIdEntry(const std::string& path, const std::string& hex) {
  std::string id;
  EXPECT_TRUE(absl::HexStringToBytes(hex, &id));
  std::string body = U32(UINT32_MAX) + id;
  body.resize(28);
  body += path;
  body.resize(28 + 64);
  return perfdata::test::RecordBytes(0, body, PERF_RECORD_MISC_USER);
}

void MapInKernel(CaptureWriter& writer, uint64_t start, uint64_t offset, std::string path) {
  path.resize(64);
  writer.AddRecord(PERF_RECORD_MMAP, Words({UINT32_MAX, start, 0x10000, offset}) + path, {1},
                   PERF_RECORD_MISC_KERNEL);
}

TEST(ParquetTest, CodeHasOneIdentityWhereverItIsLoaded) {
  const std::string app(40, 'a');
  const std::string md5 = std::string(30, 'b') + "00";
  const std::string kernel = std::string(38, 'c') + "00";
  const std::string module(16, 'd');
  for (const uint64_t shift : {0, 0x200000}) {
    CaptureWriter writer(kZen4Machine);
    writer.SetFeature(2, BuildIdEntry("/none/app", app) + BuildIdEntry("/none/md5", md5) +
                             BuildIdEntry("/none/zero", "") +
                             BuildIdEntry("[kernel.kallsyms]", kernel) +
                             BuildIdEntry("/none/listed.ko", module));
    const uint64_t text = 0xffff'ffff'8100'0000 + shift;
    MapInKernel(writer, text, text, "[kernel.kallsyms]_text");
    MapInKernel(writer, text + 0x10000, 0, "/none/listed.ko");
    MapInKernel(writer, text + 0x20000, 0, "/none/other.ko");
    uint64_t start = 0x400000 + shift;
    for (const char* const path :
         {"/none/app", "/none/md5", "/none/zero", "/none/other", "//anon"}) {
      writer.AddMapping({start, 0x1000, 0x3000, path}, {1});
      AddOp(writer, start + 5);
      start += 0x1000;
    }
    for (const uint64_t ip : {uint64_t{8}, text + 6, text + 0x10007, text + 0x20008})
      AddOp(writer, ip);
    const Exported file = Export(writer);
    EXPECT_THAT(file.cells.at("build_id"),
                ElementsAre(app, md5, "NULL", "NULL", "NULL", "NULL", kernel, module, "NULL"));
    EXPECT_THAT(file.cells.at("code_offset"),  // 0x3005 is 12293.
                ElementsAre("12293", "12293", "12293", "12293", "NULL", "NULL", "6", "7", "8"));
    EXPECT_THAT(file.warnings, HasSubstr("3 of 9 rows have no build_id"));
  }
}

TEST(ParquetTest, AModulesBuildIdCanComeWithItsMapping) {
  constexpr uint64_t kStart = 0xffff'ffff'c000'0000;
  constexpr uint16_t kHasBuildId = 1 << 14;
  CaptureWriter writer(kZen4Machine);
  writer.AddRecord(
      PERF_RECORD_MMAP2,
      absl::StrCat(Words({UINT32_MAX, kStart, 0x1000, 0}), U32(20), std::string(20, '\x11'),
                   Words({0}), "/none/x.ko", std::string(6, '\0')),
      {1}, PERF_RECORD_MISC_KERNEL | kHasBuildId);
  AddOp(writer, kStart + 9);
  const File file = Export(writer);
  EXPECT_THAT(file.cells.at("build_id"), ElementsAre(std::string(40, '1')));
  EXPECT_THAT(file.cells.at("code_offset"), ElementsAre("9"));
}

TEST(ParquetTest, AKernelThatHidItsAddressHasNoOffsets) {
  CaptureWriter writer(kZen4Machine);
  AddOp(writer, 0xffff'ffff'8100'0010);
  WriteTestFile("kallsyms", "ffffffff81000000 T start\nffffffff81000100 T end\n");
  const File file = Export(writer, "--kallsyms kallsyms");
  EXPECT_THAT(file.cells.at("symbol"), ElementsAre("start"));
  EXPECT_THAT(file.cells.at("code_offset"), ElementsAre("NULL"));
}

TEST(ParquetTest, ANumberThatWouldTurnNegativeIsNull) {
  CaptureWriter writer(kZen4Machine);
  AddOp(writer, 1, {.time = 5, .period = UINT64_MAX});
  AddOp(writer, 1, {.time = INT64_MAX, .period = INT64_MAX});
  AddOp(writer, 1, {.time = uint64_t{1} << 63, .period = 5});
  const Exported file = Export(writer);
  EXPECT_THAT(file.cells.at("time"), ElementsAre("5", "9223372036854775807", "NULL"));
  EXPECT_THAT(file.cells.at("period"), ElementsAre("NULL", "9223372036854775807", "5"));
  EXPECT_THAT(file.warnings, HasSubstr("2 of 3 rows have a time or period of 2^63 or more"));
}

TEST(ParquetTest, ACallChainRunsOutwardsFromTheSample) {
  const Exported file = Export(kExample + "--call-chain");
  EXPECT_EQ(file.warnings, "");
  ASSERT_EQ(file.cells.at("call_chain").size(), 3000);
  for (size_t row = 0; row < 3000; ++row) {
    const std::string& symbol = file.cells.at("symbol")[row];
    ASSERT_EQ(file.cells.at("call_chain")[row],
              absl::StrCat("[", symbol == "hash_join" ? "" : symbol + ", ", "hash_join, main]"));
  }
  const Exported without = Export(Synthesize({.samples = 1}), "--call-chain");
  EXPECT_THAT(without.cells.at("call_chain"),
              ElementsAre("[" + without.cells.at("symbol").at(0) + "]"));
  EXPECT_THAT(without.warnings, HasSubstr("record with -g"));
}

TEST(ParquetTest, ALabelIsTextInEveryRow) {
  const Exported file =
      Export(kExample + R"(--label 'flags=-O2,-DA=1' --label $' Version = 1.10\r' )"
                        R"(--label $'odd=a\tb\xff' --label unset=)");
  EXPECT_EQ(file.cells.at("flags").size(), 3000);
  EXPECT_THAT(file.cells.at("flags"), Each("-O2,-DA=1"));
  EXPECT_THAT(file.cells.at("Version"), Each("1.10"));
  EXPECT_THAT(file.cells.at("odd"), Each("a\\x09b\uFFFD"));
  EXPECT_THAT(file.cells.at("unset"), Each("NULL"));
  EXPECT_EQ(file.warnings,
            "pmukit: warning: the label 'unset' has no value, so its column is null\n");
}

TEST(ParquetTest, AColumnThatIsNewerThanVersionOneGivesWayToALabel) {
  for (const std::string data : {"", "--data "}) {
    const Exported file = Export(kExample + data + "--label Allocation=a --label data_array=b");
    EXPECT_THAT(file.cells.at("Allocation"), Each("a"));
    EXPECT_THAT(file.cells.at("data_array"), Each("b"));
    EXPECT_FALSE(file.cells.contains("allocation"));
  }
}

TEST(ParquetTest, WarnsOfAnotherFormatUnderItsName) {
  EXPECT_THAT(Out("pmukit ibs export " + kExample + "-o x.parquet 2>&1"),
              HasSubstr("is no Parquet"));
}

TEST(ParquetTest, WrongUsageNamesItsCause) {
  for (const auto& [options, cause] :
       {std::pair("parquet --label shop", "'shop' is not KEY=VALUE"),
        {"parquet --label =a", "'' cannot name a column"},
        {"parquet --label a.b=c", "'a.b' cannot name a column"},
        {"parquet --label 1a=c", "'1a' cannot name a column"},
        {"parquet --label Event=a", "'Event' has the name of one of the export's own columns"},
        {"parquet --label data_type=a", "own columns"},
        {"parquet --label call_chain=a", "own columns"},
        {"parquet --label a=1 --label A=1", "'A' is given twice"},
        {"parquet --weight latency", "--weight is for pprof and folded"},
        {"csv --label a=1", "--label is for parquet"},
        {"folded --call-chain", "--call-chain is for parquet"}}) {
    const Outcome outcome =
        Shell(absl::StrCat("pmukit ibs export ", kExample, "--format ", options));
    EXPECT_EQ(outcome.status, 2) << options;
    EXPECT_EQ(outcome.out, "") << options;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  EXPECT_THAT(Shell("SHELL=/bin/bash script -qec '" + kExport + kExample + "' /dev/null").out,
              HasSubstr("a Parquet file is binary; give -o FILE"));
}

TEST(ParquetTest, NoSamplesMakeAFileWithNoRows) {
  const Exported file = Export(kExample + "--pid 1");
  EXPECT_THAT(file.cells.at("ip"), ElementsAre());
  EXPECT_THAT(file.warnings, HasSubstr("none passes the filters"));
}

// It fills one row group, and starts another.
const CaptureWriter& LongCapture() {
  static const CaptureWriter kWriter = RecordProgram(140'000);
  return kWriter;
}

TEST(ParquetTest, TheBytesDependOnNeitherThreadsNorPipes) {
  WriteTestFile("a", LongCapture().Bytes());
  WriteTestFile("piped", LongCapture().Bytes({.pipe_mode = true}));
  const std::string command = kExport + "--call-chain --data --label a=b 2>/dev/null ";
  EXPECT_EQ(Out(absl::StrCat(command, "a -j1 -o one && ", command,
                             "a -j5 | cmp - one && cat piped | ", command, "- -j2 | cmp - one")),
            "");
}

TEST(ParquetTest, AFailedExportLeavesNoFile) {
  WriteTestFile("a", LongCapture().Bytes());
  CaptureWriter damaged = LongCapture();
  damaged.EndRound();
  damaged.EndRound();
  damaged.Add(U32(PERF_RECORD_SAMPLE) + U32(0) + std::string(64, 'x'));
  WriteTestFile("damaged", damaged.Bytes());
  Out("mkdir out; echo old >out/old");
  for (const std::string& failing :
       {kExport + "damaged", absl::StrCat("trap '' XFSZ; ulimit -f 200; ", kExport, "a")}) {
    for (const char* const name : {"new", "old"}) {
      const Outcome outcome = Shell(absl::StrCat(failing, " -o out/", name));
      EXPECT_EQ(outcome.status, 1) << outcome.err;
      EXPECT_EQ(Out("ls -A out; cat out/old"), "old\nold\n");
    }
  }
  // What went into a pipe cannot be taken back, but it has no footer.
  const Outcome piped = Shell(kExport + "damaged");
  EXPECT_EQ(piped.status, 1);
  EXPECT_TRUE(piped.out.starts_with("PAR1") && !piped.out.ends_with("PAR1"));
}

}  // namespace
}  // namespace pmukit::ibs::test
