// Real event-based branches, in a POWER guest under QEMU.

#include <filesystem>
#include <iostream>

#include "absl/strings/str_cat.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "pmukit/tests/shell.h"

namespace pmukit {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class EbbGuestTest : public testing::TestWithParam<std::string> {};

TEST_P(EbbGuestTest, EveryJobPasses) {
  const std::string jobs[] = {"guest_test", "hottest_functions", "pmukit-ebb probe"};
  const std::string here = std::filesystem::current_path();
  std::string command = absl::StrCat(here, "/tools/ppc64le/guest.sh ", GetParam(), " ", here,
                                     "/tests/guest_programs");
  for (const std::string& job : jobs) absl::StrAppend(&command, " '", job, "'");
  const Outcome outcome = Shell(command);
  std::cout << outcome.err << outcome.out;
  const auto shows = [&](const auto& matcher) { return testing::Value(outcome.out, matcher); };
  for (const std::string& job : jobs) {
    EXPECT_TRUE(shows(HasSubstr("VERDICT " + job + ": exit 0\n"))) << job;
  }
  EXPECT_TRUE(shows(ContainsRegex(R"(PASSED  \] [1-9][0-9] tests)")));
  EXPECT_TRUE(shows(ContainsRegex("7[3-6]% .*Heavy.*2[3-6]% .*Light")));
  EXPECT_TRUE(shows(ContainsRegex("Supported +yes\nCPU +" + GetParam())));
}

INSTANTIATE_TEST_SUITE_P(Cpus, EbbGuestTest, testing::Values("power8", "power9", "power10"));

}  // namespace
}  // namespace pmukit
