#ifndef PMUKIT_IBS_PERFDATA_DIAGNOSTICS_H_
#define PMUKIT_IBS_PERFDATA_DIAGNOSTICS_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/status.h"

namespace pmukit::ibs::perfdata::internal {

// The names of the files of a directory, by their first offsets. One starts at 0.
using FileStarts = std::map<uint64_t, std::string>;

// Words errors and collects warnings, each with the input's name and a byte offset.
class Diagnostics {
 public:
  explicit Diagnostics(std::string input_name) : input_name_(std::move(input_name)) {}

  // Each file of a directory has warnings of its own.
  void GoOnWith(std::string input_name);
  // Offsets then count through all those files.
  void CountThrough(FileStarts files) { files_ = std::move(files); }

  absl::Status Error(uint64_t offset, std::string_view cause) const;

  // `cause` must be a literal. Warnings with the same cause are told once, at the first offset.
  void Warn(uint64_t offset, std::string_view cause);

  std::vector<std::string> warnings() const;

 private:
  struct Warning {
    std::string_view cause;
    uint64_t first_offset;
    uint64_t repeats;
  };

  std::string Message(uint64_t offset, std::string_view cause) const;

  std::string input_name_;
  FileStarts files_;
  std::vector<Warning> warnings_;
  std::vector<std::string> of_earlier_inputs_;
};

}  // namespace pmukit::ibs::perfdata::internal

#endif  // PMUKIT_IBS_PERFDATA_DIAGNOSTICS_H_
