#include "pmukit/common/io/test_files.h"

#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"

namespace pmukit {

std::string TestPath(std::string_view name) {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::filesystem::path folder =
      std::filesystem::path(testing::TempDir()) / test.test_suite_name() / test.name();
  std::filesystem::create_directories(folder);
  return folder / name;
}

std::string WriteTestFile(std::string_view name, std::string_view contents) {
  std::string path = TestPath(name);
  EXPECT_TRUE(std::ofstream(path, std::ios::binary) << contents << std::flush) << path;
  return path;
}

std::string ReadTestFile(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  EXPECT_TRUE(file.is_open()) << "cannot open " << path;
  std::ostringstream contents;
  contents << file.rdbuf();
  return std::move(contents).str();
}

TestPipe::TestPipe(std::string contents, size_t piece_size) {
  std::signal(SIGPIPE, SIG_IGN);
  int ends[2] = {-1, -1};
  EXPECT_EQ(pipe(ends), 0);
  read_end_ = internal::Descriptor(ends[0]);
  writer_ = std::jthread([contents = std::move(contents), piece_size, number = ends[1]] {
    const internal::Descriptor write_end(number);
    for (size_t at = 0; at < contents.size(); at += piece_size) {
      if (!write_end.WriteAll(std::string_view(contents).substr(at, piece_size), "pipe").ok()) {
        return;
      }
    }
  });
}

Input TestPipe::Open() { return Must(Input::Open(absl::StrCat("/dev/fd/", read_end_.number()))); }

}  // namespace pmukit
