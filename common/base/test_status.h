#ifndef PMUKIT_COMMON_BASE_TEST_STATUS_H_
#define PMUKIT_COMMON_BASE_TEST_STATUS_H_

#include <cstdlib>
#include <iostream>
#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace pmukit {

// For tests and benchmarks: ends the program unless the step succeeded.
inline void Must(const absl::Status& status) {
  if (status.ok()) return;
  std::cerr << "unexpected failure: " << status << '\n';
  std::abort();
}

template <typename T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

// The message of a failure, or "OK".
inline std::string ErrorOf(const absl::Status& status) {
  return status.ok() ? "OK" : std::string(status.message());
}

template <typename T>
std::string ErrorOf(const absl::StatusOr<T>& result) {
  return ErrorOf(result.status());
}

}  // namespace pmukit

#endif  // PMUKIT_COMMON_BASE_TEST_STATUS_H_
