#include "pmukit/ibs/perfdata/topology.h"

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

constexpr uint32_t kMostCpus = 1 << 16;  // Linux allows 8192.

// `list` is such as "0-95,192-287". Returns false if it is damaged, or has a CPU of another group.
bool AddGroup(uint32_t group, std::string_view list, Cursor& section,
              std::map<uint32_t, uint32_t>& group_of_cpu) {
  for (const std::string_view range : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
    const size_t dash = range.find('-');
    uint32_t first = 0;
    uint32_t last = 0;
    if (!absl::SimpleAtoi(range.substr(0, dash), &first) ||
        !absl::SimpleAtoi(dash == std::string_view::npos ? range : range.substr(dash + 1), &last) ||
        first > last || last >= kMostCpus) {
      section.Fail();
      return false;
    }
    for (uint32_t cpu = first; cpu <= last; ++cpu) {
      if (!group_of_cpu.emplace(cpu, group).second) return false;
    }
  }
  return section.ok();
}

}  // namespace

std::map<uint32_t, uint32_t> ReadNodes(Cursor& numa_topology) {
  std::map<uint32_t, uint32_t> node_of_cpu;
  for (uint32_t left = numa_topology.U32(); left > 0; --left) {
    const uint32_t node = numa_topology.U32();
    numa_topology.Take(16);  // Its total and free memory.
    if (!AddGroup(node, numa_topology.SizedText(), numa_topology, node_of_cpu)) return {};
  }
  return node_of_cpu;
}

std::map<uint32_t, uint32_t> ReadCcxs(Cursor& caches, uint64_t& l2_bytes) {
  constexpr uint32_t kKnownVersion = 1;
  if (caches.U32() != kKnownVersion) return {};
  std::map<uint32_t, uint32_t> ccx_of_cpu;
  for (uint32_t left = caches.U32(); left > 0; --left) {
    const uint32_t level = caches.U32();
    const uint64_t line_bytes = caches.U32();
    const uint64_t sets = caches.U32();
    const uint64_t ways = caches.U32();
    if (level == 2) l2_bytes = std::max(l2_bytes, line_bytes * sets * ways);
    caches.SizedText();  // Its type.
    caches.SizedText();  // Its size.
    const std::string_view cpus = caches.SizedText();
    if (!AddGroup(left, level == 3 ? cpus : "", caches, ccx_of_cpu)) return {};
  }
  std::map<uint32_t, uint32_t> numbers;
  for (auto& [cpu, ccx] : ccx_of_cpu) ccx = numbers.emplace(ccx, numbers.size()).first->second;
  return ccx_of_cpu;
}

}  // namespace pmukit::ibs::perfdata::internal
