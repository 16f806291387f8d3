#ifndef PMUKIT_AIE_CT_ACTION_PARSER_H_
#define PMUKIT_AIE_CT_ACTION_PARSER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/aie/ct/script.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::aie::ct::internal {

// Reads the lines inside probes.
class ActionParser {
 public:
  ActionParser(pmukit::internal::Lines& lines, std::vector<Finding>& findings)
      : lines_(lines), findings_(findings) {}

  // `line` is the last of `lines`; a buffer's list may take more. The error is only the cause.
  absl::Status Parse(std::string_view line, Probe& probe);

 private:
  struct Statement;
  struct Buffer {
    uint32_t size;
    std::vector<uint32_t> words;  // Those that are left out are zero.
    bool from_run = false;
    bool is_declared = true;
  };

  absl::Status ParseStatement(std::string_view& rest, Probe& probe);
  absl::Status ParseBuffer(const Statement& statement, std::string_view list);
  absl::Status AddCall(const Statement& statement, Probe& probe);
  absl::Status AddMemoryWrites(const Statement& statement, Action action, Probe& probe);
  absl::Status AddMemoryReads(const Statement& statement, Action action, Probe& probe);
  absl::StatusOr<uint32_t> HexArgument(std::string_view text);
  void WarnIfMisspelt(std::string_view name);
  void Warn(std::string message);

  pmukit::internal::Lines& lines_;
  std::vector<Finding>& findings_;
  absl::flat_hash_map<std::string_view, Buffer> buffers_;
  uint64_t memory_words_ = 0;
  uint64_t read_words_ = 0;
};

}  // namespace pmukit::aie::ct::internal

#endif  // PMUKIT_AIE_CT_ACTION_PARSER_H_
