// From synthetic samples of a real program to the columns that name their data.

#include <linux/perf_event.h>

#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/access/test_binary.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/symbols/file_symbols.h"
#include "pmukit/ibs/testing/capture_writer.h"

namespace pmukit::ibs::test {
namespace {

using perfdata::test::RecordBytes;
using perfdata::test::Words;
using pmukit::test::Compile;
using testing::ElementsAre;

// Each function starts with its access.
constexpr std::string_view kSource = R"(
    struct S { long a; int b, c; short tags[4]; };
    S table[1024];
    thread_local S own;
    struct Packet { long length; int words[]; } packet = {4, {1, 2, 3, 4}};
    extern "C" {
    int Typed(S* p) { return p->b; }
    short Indexed(S* p, long i) { return p->tags[i]; }
    int Opaque(void* p) { return *static_cast<int*>(p); }
    int ThreadLocal() { return own.c; }
    [[gnu::naked]] void Clear(S* p) { asm("rep stosq; ret"); }
    [[gnu::naked]] void Copy(S* to, S* from) { asm("rep movsb; ret"); }
    int main() { return 0; }
    })";

constexpr uint64_t kBase = 0x5500'0000'0000;
constexpr uint64_t kHeap = 0x5600'0000'0000;
constexpr uint64_t kAnonymous = 0x7f00'0000'0000;
constexpr uint64_t kStack = 0x7ffe'0000'0000;
constexpr uint64_t kPidAndTid = CaptureWriter::kPid * 0x1'0000'0001;
constexpr uint64_t kLoad = 1;
constexpr uint64_t kStore = 2;
constexpr uint64_t kRipInvalid = uint64_t{1} << 38;
constexpr uint64_t kMicrocode = uint64_t{1} << 40;

class SamplesTest : public testing::Test {
 protected:
  void Build(std::string_view flags) {
    const auto file = Must(pmukit::internal::ElfFile::FromBytes(
        Compile(absl::StrCat("g++ -O2 -fPIE -pie -fcf-protection=none ", flags), kSource)));
    ForEachSymbol(*file, [&](const GElf_Sym& symbol, const char* name) {
      addresses_[name] = kBase + symbol.st_value;
    });
    // As without `perf record -d`, the program's variables have no mapping.
    writer_.AddMapping({kBase, 0x2000, 0, TestPath("binary")}, {1});
    for (const auto& [start, name] :
         {std::pair(kHeap, "[heap]\0"), {kAnonymous, "//anon\0"}, {kStack, "[stack]"}}) {
      writer_.AddRecord(PERF_RECORD_MMAP,
                        Words({kPidAndTid, start, 4096, 0}) + std::string(name, 8), {1},
                        PERF_RECORD_MISC_USER | PERF_RECORD_MISC_MMAP_DATA);
    }
  }

  uint64_t InTable(uint64_t element, uint64_t offset) const {
    return addresses_.at("table") + (24 * element) + offset;
  }

  void AddLoad(const std::string& function, uint64_t address, unsigned bytes = 4) {
    AddOp(function, address, bytes, kLoad, 0);
  }

  void AddOp(const std::string& function, uint64_t address, unsigned bytes, uint64_t direction,
             uint64_t data) {
    const uint64_t data3 = direction | 1 << 17 | std::bit_width(bytes) << 22;
    writer_.AddSample(Pmu::kOp, {0x60000, addresses_.at(function), data, 0, data3, address, 0, 0});
  }

  // The five columns of each row that start with its mapping.
  std::vector<std::string> Rows() {
    Capture capture(Must(perfdata::Reader::Open(Input::FromBytes("synthetic", writer_.Bytes()))));
    const std::unique_ptr<SymbolSource> symbols = Must(OpenFileSymbols({}));
    std::string text;
    Must(ExportRowsWithData(capture, {.symbols = symbols.get()}, RowFormat::kCsv,
                            [&](std::string_view piece) {
                              text += piece;
                              return absl::OkStatus();
                            }));
    absl::StrReplaceAll({{TestPath("binary"), "program"}}, &text);
    std::vector<std::string> rows;
    size_t first = 0;
    for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty())) {
      const std::vector<std::string_view> cells = absl::StrSplit(line, ',');
      if (rows.empty()) first = std::ranges::find(cells, "data_mapping") - cells.begin();
      rows.push_back(absl::StrJoin(cells.begin() + first, cells.begin() + first + 5, ","));
    }
    EXPECT_EQ(rows.at(0), "data_mapping,data_variable,data_type,data_offset,data_member");
    return {rows.begin() + 1, rows.end()};
  }

  CaptureWriter writer_{kZen4Machine};
  std::map<std::string, uint64_t> addresses_;
};

TEST_F(SamplesTest, TheCodeGivesTheMemberAndTheAddressTheMapping) {
  Build("-g");
  for (const uint64_t address : {kHeap, kAnonymous, kStack}) AddLoad("Typed", address + 8);
  AddLoad("Indexed", kHeap + 18, 2);
  AddLoad("ThreadLocal", kAnonymous + 12);
  AddLoad("Opaque", kHeap);
  EXPECT_THAT(Rows(), ElementsAre("[heap],,S,8,b", "[anon],,S,8,b", "[stack],,S,8,b",
                                  "[heap],,S,,tags[]", "[tls],own,S,12,c", "[heap],,,,"));
}

TEST_F(SamplesTest, TheAddressNamesAGlobalHoweverItWasReached) {
  Build("-g");
  AddLoad("Opaque", InTable(0, 8));
  AddLoad("Opaque", InTable(1000, 12));
  AddLoad("Indexed", InTable(7, 20), 2);
  EXPECT_THAT(Rows(), ElementsAre("program,table,S,8,b", "program,table,S,12,c",
                                  "program,table,S,20,tags[]"));
}

TEST_F(SamplesTest, ASampleThatCannotBeOfItsInstructionGetsNoMember) {
  Build("-g");
  AddLoad("Typed", kHeap + 8, 8);
  AddLoad("main", kHeap + 8);
  EXPECT_THAT(Rows(), ElementsAre("[heap],,,,", "[heap],,,,"));
}

TEST_F(SamplesTest, WithRipInvalidOnlyTheAddressTells) {
  Build("-g");
  AddOp("Typed", kHeap + 8, 4, kLoad, kRipInvalid);
  AddLoad("Typed", kHeap + 8);
  AddOp("ThreadLocal", kAnonymous + 12, 4, kLoad, kRipInvalid);
  AddOp("Typed", InTable(2, 12), 4, kLoad, kRipInvalid);
  EXPECT_THAT(Rows(),
              ElementsAre("[heap],,,,", "[heap],,S,8,b", "[anon],,,,", "program,table,S,12,c"));
}

TEST_F(SamplesTest, AnInstructionThatRepeatsKeepsItsTypeAtAnyWidth) {
  Build("-g");
  for (const unsigned bytes : {1, 8, 32, 64}) {
    AddOp("Clear", kHeap, bytes, kStore, kMicrocode);
    AddOp("Copy", kHeap, bytes, kStore, kMicrocode);
  }
  EXPECT_EQ(Rows(), std::vector<std::string>(8, "[heap],,S,,"));
}

TEST_F(SamplesTest, WhatFollowsAGlobalHeaderIsNotTheHeaderAgain) {
  Build("-g");
  AddLoad("Opaque", addresses_.at("packet") + 16);
  EXPECT_THAT(Rows(), ElementsAre(testing::Not(testing::EndsWith("length"))));
}

TEST_F(SamplesTest, WithoutDwarfThereAreMappingsAndVariables) {
  Build("");
  AddLoad("Typed", kHeap + 8);
  AddLoad("Typed", InTable(3, 8));
  AddLoad("ThreadLocal", kAnonymous + 12);
  EXPECT_THAT(Rows(), ElementsAre("[heap],,,,", "program,table,,,", "[tls],own,,,"));
}

TEST_F(SamplesTest, PerfMemNeedsNoRawRegisters) {
  Build("-g");
  for (const size_t event : {0, 1}) {
    auto& fields = writer_.attr(event).sample_type;
    fields = (fields & ~PERF_SAMPLE_RAW) | PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC;
  }
  const auto add = [&](const char* function, uint64_t address, uint64_t operation,
                       uint16_t exact = PERF_RECORD_MISC_EXACT_IP) {
    writer_.Add(RecordBytes(
        PERF_RECORD_SAMPLE,
        Words({addresses_.at(function), kPidAndTid, 1000, address, 501, 0, 1, operation}),
        PERF_RECORD_MISC_USER | exact));
  };
  add("Typed", kHeap + 8, PERF_MEM_OP_LOAD);
  add("Opaque", InTable(5, 12), PERF_MEM_OP_LOAD);
  add("Typed", kHeap + 8, PERF_MEM_OP_STORE);
  add("Typed", kHeap + 8, PERF_MEM_OP_LOAD, 0);  // That is how Linux passes RipInvalid on.
  EXPECT_THAT(Rows(),
              ElementsAre("[heap],,S,8,b", "program,table,S,12,c", "[heap],,,,", "[heap],,,,"));
}

}  // namespace
}  // namespace pmukit::ibs::test
