#ifndef PMUKIT_IBS_STREAM_TOPOLOGY_H_
#define PMUKIT_IBS_STREAM_TOPOLOGY_H_

#include <cstdint>
#include <map>
#include <optional>

#include "pmukit/ibs/profile/key_table.h"

namespace pmukit::ibs::internal {

// The recording machine's CPUs, as its capture's header has them.
struct Topology {
  Processor ProcessorOf(uint32_t cpu) const {
    const auto find = [cpu](const std::map<uint32_t, uint32_t>& numbers) {
      const auto found = numbers.find(cpu);
      return found != numbers.end() ? std::optional(found->second) : std::nullopt;
    };
    return {cpu, find(node_of_cpu), find(ccx_of_cpu)};
  }

  std::map<uint32_t, uint32_t> node_of_cpu;
  std::map<uint32_t, uint32_t> ccx_of_cpu;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_TOPOLOGY_H_
