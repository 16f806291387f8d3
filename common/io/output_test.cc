#include "pmukit/common/io/output.h"

#include <fcntl.h>

#include <filesystem>
#include <string>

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

void WriteAndCommit(const std::string& path, std::string_view text) {
  const auto output = Must(Output::Open(path));
  Must(output->Write(text));
  Must(output->Commit());
}

TEST(OutputTest, WritesThroughAChainOfLinksToANewFile) {
  fs::create_directory(TestPath("folder"));
  fs::create_symlink("folder/second", TestPath("first"));
  fs::create_symlink("../new", TestPath("folder/second"));
  WriteAndCommit(TestPath("first"), "text");
  EXPECT_TRUE(fs::is_symlink(TestPath("first")));
  EXPECT_TRUE(fs::is_symlink(TestPath("folder/second")));
  EXPECT_EQ(ReadTestFile(TestPath("new")), "text");
}

TEST(OutputTest, RefusesALoopOfLinks) {
  fs::create_symlink("loop", TestPath("loop"));
  EXPECT_FALSE(Output::Open(TestPath("loop")).ok());
}

TEST(OutputTest, ReplacesAFileUnderAllItsNames) {
  const std::string path = WriteTestFile("a", "old and long");
  fs::create_hard_link(path, TestPath("b"));
  Must(Must(Output::Open(path))->Write("half"));
  EXPECT_EQ(ReadTestFile(path), "old and long");
  WriteAndCommit(path, "new");
  EXPECT_EQ(ReadTestFile(TestPath("b")), "new");
  EXPECT_TRUE(fs::equivalent(path, TestPath("b")));
  EXPECT_EQ(FileCount(), 2);
}

TEST(OutputTest, WritesToAnInheritedDescriptorWhereItStands) {
  const std::string path = WriteTestFile("a", "0");
  const Descriptor file(open(path.c_str(), O_WRONLY | O_APPEND));
  const std::string number = std::to_string(file.number());
  fs::create_symlink("/dev/fd/" + number, TestPath("link"));
  WriteAndCommit("/dev/fd/" + number, "1");
  WriteAndCommit("/proc/self/fd/" + number, "2");
  WriteAndCommit(TestPath("link"), "3");
  EXPECT_EQ(ReadTestFile(path), "0123");
  fcntl(file.number(), F_SETFD, FD_CLOEXEC);
  EXPECT_FALSE(Output::Open("/dev/fd/" + number).ok());
}

TEST(OutputTest, KnowsItsFileUnderAnyName) {
  const std::string path = WriteTestFile("a", "old");
  fs::create_hard_link(path, TestPath("hard"));
  fs::create_symlink("a", TestPath("soft"));
  const auto output = Must(Output::Open(TestPath("soft")));
  EXPECT_TRUE(output->Overwrites(TestPath("hard")));
  EXPECT_FALSE(output->Overwrites(WriteTestFile("b", "old")));
}

TEST(OutputTest, ReportsFailures) {
  EXPECT_EQ(ErrorOf(Must(Output::Open("/dev/full"))->Write("x")),
            "/dev/full: cannot write: No space left on device");
  EXPECT_EQ(ErrorOf(Output::Open("no/such")), "no/such: cannot write: No such file or directory");
  EXPECT_EQ(ErrorOf(Output::Open(".")), ".: cannot write: Is a directory");
}

}  // namespace
}  // namespace pmukit::internal
