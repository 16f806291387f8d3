#ifndef PMUKIT_COMMON_IO_TEST_FILES_H_
#define PMUKIT_COMMON_IO_TEST_FILES_H_

#include <string>
#include <string_view>
#include <thread>

#include "pmukit/common/io/descriptor.h"
#include "pmukit/common/io/input.h"

namespace pmukit {

// The path of `name` in a folder that belongs to the running test.
std::string TestPath(std::string_view name);

// Returns TestPath(name).
std::string WriteTestFile(std::string_view name, std::string_view contents);

std::string ReadTestFile(const std::string& path);

// A pipe that another thread fills with `contents`, `piece_size` bytes at a time.
class TestPipe {
 public:
  explicit TestPipe(std::string contents, size_t piece_size = 1 << 16);

  // May be called once. The input must be destroyed before the pipe.
  Input Open();

 private:
  std::jthread writer_;
  internal::Descriptor read_end_;
};

}  // namespace pmukit

#endif  // PMUKIT_COMMON_IO_TEST_FILES_H_
