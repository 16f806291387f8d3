#ifndef PMUKIT_IBS_EXPORT_TEXT_BUFFER_H_
#define PMUKIT_IBS_EXPORT_TEXT_BUFFER_H_

#include <cstddef>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"

namespace pmukit::ibs::internal {

using Write = absl::FunctionRef<absl::Status(std::string_view)>;

// Writes and empties `text` once it is long enough, so that an export never holds all its output.
inline absl::Status WriteIfLong(std::string& text, Write write) {
  constexpr size_t kPieceBytes = 256 << 10;
  if (text.size() < kPieceBytes) return absl::OkStatus();
  absl::Status status = write(text);
  text.clear();
  return status;
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_TEXT_BUFFER_H_
