#ifndef PMUKIT_IBS_RECORD_UNDER_ENV_H_
#define PMUKIT_IBS_RECORD_UNDER_ENV_H_

#include <string>
#include <vector>

#include "absl/strings/match.h"

namespace pmukit::ibs::internal {

inline constexpr char kEnvPath[] = "/usr/bin/env";

// The words that have env(1) apply `settings`, and then become `command`.
inline std::vector<std::string> UnderEnv(std::vector<std::string> settings,
                                         const std::vector<std::string>& command) {
  settings.insert(settings.begin(), kEnvPath);
  // env would take such a name for one more variable.
  if (absl::StrContains(command.front(), '='))
    settings.insert(settings.end(), {"/bin/sh", "-c", R"(exec "$0" "$@")"});
  settings.insert(settings.end(), command.begin(), command.end());
  return settings;
}

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RECORD_UNDER_ENV_H_
