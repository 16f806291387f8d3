#ifndef PMUKIT_IBS_RECORD_CAPABILITIES_H_
#define PMUKIT_IBS_RECORD_CAPABILITIES_H_

#include <cstdint>
#include <map>
#include <optional>
#include <string>

// The capabilities that a program has once it is started, by the rules of capabilities(7). A set of
// them has one bit for each CAP_ number.
namespace pmukit::ibs::internal {

// What a program's file gives to it.
struct Grant {
  uint64_t permitted = 0;
  uint64_t inheritable = 0;
  bool is_effective = false;
};

bool IsScript(const std::string& path);

// There is none if the kernel would ignore it, as on a script or on a nosuid mount.
std::optional<Grant> GrantOf(const std::string& path);

// The effective set. `status` has the fields of /proc/PID/status of the process that starts it.
uint64_t CapabilitiesAfterExec(std::map<std::string, std::string> status,
                               const std::optional<Grant>& grant);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_RECORD_CAPABILITIES_H_
