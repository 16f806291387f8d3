#ifndef PMUKIT_COMMON_IO_INI_H_
#define PMUKIT_COMMON_IO_INI_H_

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "absl/status/statusor.h"
#include "pmukit/common/io/text_file.h"

namespace pmukit::internal {

struct IniValue {
  std::string_view text;  // A view of the file, without quotes or a comment after " #".
  size_t line;
};

// By section and key, both in lower case.
using IniValues = std::map<std::pair<std::string, std::string>, IniValue>;

// Comments start with '#' or ';'. Text above the first section is taken for a title, unless it
// looks like a setting.
absl::StatusOr<IniValues> ParseIni(const TextFile& file);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_INI_H_
