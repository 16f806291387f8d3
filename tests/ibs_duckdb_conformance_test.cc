// The Parquet export of other people's captures, in DuckDB.

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/tests/parquet_peer.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

TEST(DuckDbConformanceTest, EveryRealCaptureGivesItsCsvAndItsReport) {
  int captures = 0;
  for (const auto& entry : std::filesystem::directory_iterator(Corpus() + "/ibs/container")) {
    ExpectDuckDbAgrees(entry.path(), "--data");
    ++captures;
  }
  EXPECT_GE(captures, 15);
}

TEST(DuckDbConformanceTest, SoDoThoseOfTheIndependentGenerator) {
  for (const char* const options : {"--mem", "--cpu zen5 --pipe", "--cpu zen3 --random-bits"}) {
    Out(absl::StrCat("python3 '", Corpus(), "/../tools/make_ibs_capture.py' a ", options));
    ExpectDuckDbAgrees("a");
  }
}

}  // namespace
}  // namespace pmukit
