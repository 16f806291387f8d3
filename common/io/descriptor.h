#ifndef PMUKIT_COMMON_IO_DESCRIPTOR_H_
#define PMUKIT_COMMON_IO_DESCRIPTOR_H_

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace pmukit::internal {

// "NAME: cannot ACTION: " and the text of errno. A closed pipe gives the code kCancelled.
absl::Status FileError(std::string_view name, std::string_view action);

// An owned file descriptor. `name` is for messages.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }

  // Waits for at least one byte; returns 0 at the end.
  absl::StatusOr<size_t> Read(std::span<char> buffer, std::string_view name) const;
  bool ReadWouldWait() const;
  absl::Status WriteAll(std::string_view bytes, std::string_view name) const;

  // If this is a pipe, asks for a buffer large enough for bulk data.
  void WidenPipe() const;

 private:
  int number_ = -1;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_DESCRIPTOR_H_
