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
