#ifndef PMUKIT_IBS_PERFDATA_HEADER_H_
#define PMUKIT_IBS_PERFDATA_HEADER_H_

#include <linux/perf_event.h>

#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "pmukit/ibs/perfdata/sample_layout.h"

namespace pmukit::ibs::perfdata {

struct Event {
  size_t index;          // In Header::events.
  perf_event_attr attr;  // Members that the file's perf did not have are zero.
  std::string name;      // Empty if the file does not say.
  internal::SampleLayout layout;
  // Its ids, if the samples of its group hold the counts of all members.
  std::vector<uint64_t> group_ids = {};
};

// What a capture says of itself. Whatever it does not say is empty.
struct Header {
  bool pipe_mode = false;
  bool compressed = false;
  std::deque<Event> events;

  std::string hostname;
  std::string kernel_release;
  std::string perf_version;
  std::string architecture;
  std::string cpu_description;
  std::string cpu_id;  // Such as "AuthenticAMD,25,17,1".

  std::map<std::string, std::string> build_ids;                        // In hex, by path.
  std::map<uint32_t, std::string> pmu_names;                           // By attr.type.
  std::map<std::string, std::map<std::string, std::string>> pmu_caps;  // By PMU, then by name.

  // Each CPU's NUMA node, and its CCX. A CCX is the CPUs of one level 3 cache; they are numbered
  // from 0 in the order of their lowest CPUs.
  std::map<uint32_t, uint32_t> node_of_cpu;
  std::map<uint32_t, uint32_t> ccx_of_cpu;
  uint64_t l2_cache_bytes = 0;  // Of the largest.
};

}  // namespace pmukit::ibs::perfdata

#endif  // PMUKIT_IBS_PERFDATA_HEADER_H_
