#include "pmukit/ebb/catalog.h"

#include <filesystem>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"
#include "pmukit/ebb/perf_catalog.h"

namespace pmukit::ebb {
namespace {

using testing::HasSubstr;

std::string ErrorIn(const std::string& json) {
  return ErrorOf(internal::ReadPerfEvents(Input::FromBytes("a.json", json)));
}

TEST(CatalogTest, ReadsNamesCodesAndPeriods) {
  const Catalog catalog(Cpu::kPower10);
  EXPECT_EQ(Must(catalog.ParseCounter("pm_cyc: 1000")), (Counter{{0x100f0}, Period(1000)}));
  EXPECT_EQ(Must(catalog.ParseCounter("r401e0/300")), (Counter{{0x401e0, 300}}));
  EXPECT_EQ(Must(Catalog(Cpu::kPower9).ParseCounter("PM_CYC")).event.code, 0x1e);
  EXPECT_THAT(ErrorOf(catalog.ParseCounter("PM_CYK")), HasSubstr("PM_CYC"));
  EXPECT_THAT(ErrorOf(catalog.ParseCounter("cycles:0")), HasSubstr("1 to 2147483648"));
  for (const char* text : {"", ":", "cycles:", "cycles/", "1001e", "0x1e/1/2"}) {
    EXPECT_FALSE(catalog.ParseCounter(text).ok()) << text;
  }
}

uint64_t CodeOf(Cpu cpu, std::string_view name) {
  return Must(Catalog(cpu).ParseCounter(name)).event.code;
}

TEST(CatalogTest, GenericNamesDependOnTheCpu) {
  EXPECT_EQ(CodeOf(Cpu::kPower8, "branch-misses"), 0x400f6);
  EXPECT_EQ(CodeOf(Cpu::kPower10, "branch-misses"), 0x3e098);
  EXPECT_EQ(CodeOf(Cpu::kPower8, "cache-misses"), 0x3e054);
  EXPECT_EQ(CodeOf(Cpu::kPower9, "cache-misses"), 0x2c04e);
  EXPECT_EQ(CodeOf(Cpu::kPower10, "cache-misses"), 0x400f0);
  EXPECT_EQ(CodeOf(Cpu::kPower10, "LLC-loads"), 0x1340000001c040);
  const Catalog power10(Cpu::kPower10);
  EXPECT_EQ(ErrorOf(power10.ParseCounter("idle-cycles-backend")),
            "Linux gives perf's generic event 'stalled-cycles-backend' no code on power10");
  for (const char* name : {"ref-cycles", "bus-cycles", "L1-dcache-stores", "node-misses", "dTLB"}) {
    EXPECT_THAT(ErrorOf(power10.ParseCounter(name)), HasSubstr("no code on power10")) << name;
  }
}

TEST(CatalogTest, TakesPerfsOtherSpellings) {
  const std::pair<const char*, const char*> spellings[] = {
      {"cpu-cycles", "cycles"},
      {"branches", "branch-instructions"},
      {" BRANCH_MISSES ", "branch-misses"},
      {"LLC-misses", "LLC-load-misses"},
      {"l1-d-write-miss", "L1-dcache-store-misses"},
      {"L1-data-miss-write", "L1-dcache-store-misses"},
      {"l1i-speculative-read-refs", "L1-icache-prefetches"},
      {"Data-TLB-read-miss", "dTLB-load-misses"},
      {"bpu", "branch-loads"}};
  for (const auto& [other, usual] : spellings) {
    EXPECT_EQ(CodeOf(Cpu::kPower10, other), CodeOf(Cpu::kPower10, usual)) << other;
  }
  const Catalog catalog(Cpu::kPower9);
  for (const char* name : {"L2-loads", "LLC-load-store", "LLC-miss-refs", "loads", "-"}) {
    EXPECT_THAT(ErrorOf(catalog.ParseCounter(name)), HasSubstr("unknown event")) << name;
  }
  EXPECT_THAT(ErrorOf(catalog.ParseCounter("branch-mises")), HasSubstr("mean branch-misses"));
  EXPECT_THAT(ErrorOf(catalog.ParseCounter("cycles:u")), HasSubstr("perf's modifiers"));
}

TEST(CatalogTest, AUsersOwnNameBeatsAGenericOne) {
  const Catalog catalog(Cpu::kPower9, {{"CACHE_MISSES", 0x300fe, ""}, {"Branches", 0x200fa, ""}});
  EXPECT_EQ(Must(catalog.ParseCounter("cache_misses")).event.code, 0x300fe);
  EXPECT_EQ(Must(catalog.ParseCounter("branches")).event.code, 0x200fa);
}

TEST(CatalogTest, SkipsATitleAboveAList) {
  const std::string text =
      "[draft] Events\n\n [\n"
      R"({"EventCode": "0x1e", "EventName": "A"}])";
  EXPECT_EQ(Must(internal::ReadPerfEvents(Input::FromBytes("a.json", text))).at(0).code, 0x1e);
  EXPECT_EQ(ErrorIn("A title\n[]"), "OK");
  EXPECT_THAT(ErrorIn("\"EventName\": \"lost\"}]\n" + text), HasSubstr("a.json:1: "));
}

TEST(CatalogTest, LoadsPerfLists) {
  std::filesystem::create_directories(TestPath("power9"));
  WriteTestFile(
      "power9/a.json",
      "\xef\xbb\xbf[{\"EventCode\": \"0X1002C\",\r\n \"EventName\": \"PM_CYC\"},\r\n"
      R"({"MetricExpr": "a / b"}, {"EventName": "NEST", "EventCode": "1", "Unit": "x"}])");
  for (const char* folder : {"power9", "power9/", "."}) {
    const Catalog catalog = Must(LoadPerfCatalog(Cpu::kPower9, TestPath(folder)));
    EXPECT_EQ(Must(catalog.ParseCounter("PM_CYC")).event.code, 0x1002c);
    EXPECT_EQ(catalog.events().size(), Catalog(Cpu::kPower9).events().size());
  }
  EXPECT_THAT(ErrorOf(LoadPerfCatalog(Cpu::kPower8, TestPath("power9"))),
              HasSubstr("events of power9, not of power8"));
  EXPECT_THAT(ErrorOf(LoadPerfCatalog(Cpu::kPower8, TestPath("."))), HasSubstr("no .json"));
  WriteTestFile("power9/b.json", R"([{"EventCode": "0x2", "EventName": "PM_CYC"}])");
  EXPECT_THAT(ErrorOf(LoadPerfCatalog(Cpu::kPower9, TestPath("."))), HasSubstr("already has"));
}

TEST(CatalogTest, GivesTheLineOfAFault) {
  EXPECT_THAT(ErrorIn("[\n{\"EventCode\": \"zz\"}]"), HasSubstr("a.json:2: EventCode"));
  EXPECT_THAT(ErrorIn("[\n\n{\"EventName\": \"A\"}]"), HasSubstr("a.json:3: 'A' has no EventCode"));
  EXPECT_THAT(ErrorIn(R"({"EventName": "A"})"), HasSubstr("expected a list"));
  EXPECT_THAT(ErrorIn("[{"), HasSubstr("cut off"));
}

}  // namespace
}  // namespace pmukit::ebb
