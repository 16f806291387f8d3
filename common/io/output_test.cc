#include "pmukit/common/io/output.h"

#include <filesystem>

#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit::internal {
namespace {

namespace fs = std::filesystem;

ptrdiff_t FileCount() { return std::distance(fs::directory_iterator(TestPath("")), {}); }

TEST(OutputTest, ReplacesAFileOnlyOnCommit) {
  const std::string path = WriteTestFile("a", "old");
  const auto output = Must(Output::Open(path));
  Must(output->Write("new"));
  EXPECT_EQ(ReadTestFile(path), "old");
  Must(output->Commit());
  EXPECT_EQ(ReadTestFile(path), "new");
  EXPECT_EQ(FileCount(), 1);
}

TEST(OutputTest, LeavesNothingWithoutCommit) {
  Must(Must(Output::Open(TestPath("a")))->Write("half"));
  EXPECT_EQ(FileCount(), 0);
}

TEST(OutputTest, KeepsLinksAndPermissions) {
  const std::string path = WriteTestFile("a", "old");
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("a", TestPath("link"));
  const auto output = Must(Output::Open(TestPath("link")));
  Must(output->Write("new"));
  Must(output->Commit());
  EXPECT_TRUE(fs::is_symlink(TestPath("link")));
  EXPECT_EQ(ReadTestFile(path), "new");
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(OutputTest, ReportsFailures) {
  EXPECT_EQ(ErrorOf(Must(Output::Open("/dev/full"))->Write("x")),
            "/dev/full: cannot write: No space left on device");
  EXPECT_EQ(ErrorOf(Output::Open("no/such")), "no/such: cannot write: No such file or directory");
  EXPECT_EQ(ErrorOf(Output::Open(".")), ".: cannot write: Is a directory");
}

}  // namespace
}  // namespace pmukit::internal
