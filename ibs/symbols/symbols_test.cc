#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ibs/symbols/file_symbols.h"

namespace pmukit::ibs {
namespace {

using enum Binary::Kind;
using testing::ElementsAre;
using testing::HasSubstr;

Binary Jit(const char* path) {
  return {.kind = kJit, .path = path, .capture = TestPath("perf.data")};
}

TEST(FileSymbolsTest, ReadsJitMapsAsTheyAreLeft) {
  WriteTestFile(
      "perf-1.map",
      "\xef\xbb\xbfMy map\r\n1000 100 old\r\n9000 10 \r\n\r\n0x1080 0X10\tint new(a, b)\r\n20");
  WriteTestFile("perf-2.map", "1000 100 a\nwhat\n2000 100 b\n");
  const auto symbols = Must(OpenFileSymbols({}));
  EXPECT_EQ(symbols->FunctionAt(Jit("/tmp/perf-1.map"), 0x1088), "int new(a, b)");
  EXPECT_EQ(symbols->FunctionAt(Jit("/tmp/perf-1.map"), 0x1090), "old");
  EXPECT_EQ(symbols->FunctionAt(Jit("/tmp/perf-1.map"), 0x1100), "");
  EXPECT_EQ(symbols->FunctionAt(Jit("/tmp/perf-2.map"), 0x1000), "a");
  EXPECT_EQ(symbols->FunctionAt(Jit("/tmp/perf-2.map"), 0x2000), "b");
  EXPECT_THAT(symbols->warnings(),
              ElementsAre(HasSubstr("perf-2.map:2: expected START SIZE NAME")));
}

TEST(FileSymbolsTest, AFaultyFirstLineIsNoTitle) {
  for (const std::string first : {"7f2000000200 100h a\n", "0x7f20000g0200 T b\n"}) {
    EXPECT_THAT(
        ErrorOf(OpenFileSymbols({.kallsyms = WriteTestFile("k", first + "1000 T _text\n")})),
        HasSubstr("k:1: expected ADDRESS"));
  }
}

TEST(FileSymbolsTest, MovesTheKernelButNotItsModules) {
  const auto symbols = Must(OpenFileSymbols(
      {.kallsyms = WriteTestFile(
           "k",
           "1000 T _text\n1100 t __alias\n1100 T copy\n1200 D data\n9000 t probe\t[e1_x]\n")}));
  EXPECT_EQ(symbols->FunctionAt({kKernel, "k", "", "_text", 0x5000}, 0x5180), "copy");
  EXPECT_EQ(symbols->FunctionAt({kKernel, "k", "", "_text", 0x5000}, 0x5280), "");
  EXPECT_EQ(symbols->FunctionAt({kModule, "/m/e1-x.ko.xz", "", "_text", 0x1000}, 0x9010), "probe");
  EXPECT_EQ(symbols->FunctionAt({kModule, "/m/e1-x.ko", "", "_text", 0x1000}, 0xf000), "")
      << "far past the last";
  EXPECT_EQ(symbols->FunctionAt({kModule, "/m/other.ko", "", "_text", 0x1000}, 0x9010), "");
  EXPECT_EQ(symbols->FunctionAt({kModule, "/m/e1-x.ko", "", "_text", 0x5000}, 0x9010), "");
  EXPECT_THAT(ErrorOf(OpenFileSymbols({.kallsyms = WriteTestFile("k", "0000 T _text\n")})),
              HasSubstr("kptr_restrict"));
}

TEST(FileSymbolsTest, AWrongOrMissingFileGivesItsCauseAndNoName) {
  const auto symbols = Must(OpenFileSymbols({}));
  const std::string self = std::filesystem::canonical("/proc/self/exe");
  for (const uint64_t place : {0x20000, 0x30000}) {
    EXPECT_EQ(symbols->FunctionAt({kFile, self, "0123456789"}, place), "");
    EXPECT_EQ(symbols->FunctionAt({kFile, "/dev/null"}, place), "");
    for (const std::string& path :
         {TestPath(""), TestPath("gone"), WriteTestFile("text", "#!/bin/sh\n")}) {
      EXPECT_EQ(symbols->FunctionAt({kFile, path}, place), "");
    }
  }
  EXPECT_THAT(
      symbols->warnings(),
      testing::UnorderedElementsAre(
          HasSubstr("build id differs"), HasSubstr("gone: it was not found"),
          testing::AllOf(HasSubstr("3 files"), HasSubstr("null (it is no regular file)"),
                         HasSubstr("(it is a folder)"), HasSubstr("text (it is no ELF file)"))));
}

}  // namespace
}  // namespace pmukit::ibs
