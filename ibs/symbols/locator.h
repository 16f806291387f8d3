#ifndef PMUKIT_IBS_SYMBOLS_LOCATOR_H_
#define PMUKIT_IBS_SYMBOLS_LOCATOR_H_

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/node_hash_map.h"
#include "absl/container/node_hash_set.h"
#include "pmukit/ibs/perfdata/header.h"
#include "pmukit/ibs/perfdata/record.h"
#include "pmukit/ibs/symbols/address_space.h"
#include "pmukit/ibs/symbols/site.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

// Follows threads and mappings through a capture, to say who was where.
class Locator {
  struct Mapping {
    const Binary* binary;
    uint64_t bias;  // An address, less its place in the binary.
  };
  struct Process {
    std::shared_ptr<AddressSpace<Mapping>>
        mappings;          // Shared with its parent until either changes.
    uint64_t version = 0;  // No other mappings ever had it.
    const std::string* name = nullptr;
  };

 public:
  // A thread at the present moment. It is valid until the next call of Apply or StartCapture.
  struct Context {
    const Thread* thread = nullptr;
    const Process* process = nullptr;
  };

  // `symbols` may be null.
  Locator(SymbolSource* symbols, bool with_lines) : symbols_(symbols), with_lines_(with_lines) {}

  // Forgets the processes. Sites and threads stay, so that captures can merge.
  void StartCapture(std::string name);

  // Takes any record but a sample, in time order.
  void Apply(const perfdata::Record& record, const perfdata::Header& header);

  Context ContextOf(int32_t pid, int32_t tid) {
    Context& context = recent_contexts_[static_cast<uint32_t>(tid) % kRecentContexts];
    if (context.thread == nullptr || context.thread->tid != tid || context.thread->pid != pid ||
        context.thread->process_name != context.process->name) {
      context = FindContext(pid, tid);
    }
    return context;
  }

  // `mode` is the PERF_RECORD_MISC_CPUMODE_MASK part of a record's misc.
  const Site* SiteAt(Context context, int mode, uint64_t address) {
    const Process& process = mode == PERF_RECORD_MISC_USER     ? *context.process
                             : mode == PERF_RECORD_MISC_KERNEL ? kernel_
                                                               : nowhere_;
    RecentSite& recent =
        recent_sites_[((address + process.version) * 0x9e3779b97f4a7c15) >> (64 - kRecentSiteBits)];
    if (recent.address != address || recent.version != process.version) {
      recent = {address, process.version, FindSite(process, address)};
    }
    return recent.site;
  }

 private:
  static constexpr size_t kRecentContexts = 256;
  static constexpr int kRecentSiteBits = 14;

  struct RecentSite {
    uint64_t address = 0;
    uint64_t version = 0;
    const Site* site = nullptr;
  };

  const std::string* Intern(std::string_view text) { return &*texts_.emplace(text).first; }
  Process NewProcess(const std::string* name);
  Process& ProcessOf(int32_t pid);
  Context FindContext(int32_t pid, int32_t tid);
  const Site* FindSite(const Process& process, uint64_t address);
  void Name(int32_t tid, const std::string* name);
  void ApplyName(const perfdata::Record& record);
  void ApplyFork(const perfdata::Record& record);
  void ApplyMapping(const perfdata::Record& record, const perfdata::Header& header);

  SymbolSource* symbols_;
  bool with_lines_;

  absl::node_hash_set<std::string> texts_;
  std::set<Binary> binaries_;
  absl::node_hash_map<std::pair<const std::string*, const std::string*>, Function> functions_;
  absl::node_hash_map<std::pair<const Binary*, uint64_t>, Site> sites_;
  absl::node_hash_map<std::tuple<int32_t, int32_t, const std::string*, const std::string*>, Thread>
      threads_;

  std::string capture_;
  uint64_t last_version_ = 0;
  Process kernel_;
  Process nowhere_;  // For guests and hypervisors.
  Binary kernel_binary_;
  absl::node_hash_map<int32_t, Process> processes_;
  absl::flat_hash_map<int32_t, const std::string*> thread_names_;
  std::vector<Context> recent_contexts_;
  std::vector<RecentSite> recent_sites_ = std::vector<RecentSite>(1 << kRecentSiteBits);
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_LOCATOR_H_
