#ifndef PMUKIT_IBS_SYMBOLS_KALLSYMS_H_
#define PMUKIT_IBS_SYMBOLS_KALLSYMS_H_

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "pmukit/common/base/address_directory.h"
#include "pmukit/common/io/input.h"
#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/symbols/binary_names.h"

namespace pmukit::ibs::internal {

// /proc/kallsyms or System.map: "ADDRESS TYPE NAME", and then "[MODULE]" for a module's. Any thread
// may use it.
class Kallsyms {
 public:
  struct Match {
    std::vector<std::string_view> names = {};  // perf shows the last.
    std::string_view module = {};              // Such as "[kvm]". Empty for the kernel itself.
    uint64_t start = 0;
    uint64_t end = 0;
  };

  static absl::StatusOr<std::shared_ptr<Kallsyms>> Read(Input input);

  Match Find(uint64_t address) const;
  std::optional<uint64_t> AddressOf(const std::string& name);

 private:
  struct Entry {
    uint64_t address;
    uint32_t start;  // Of its name and module in the text.
    uint32_t size;   // 0 for data, which only ends the function before it.
  };

  std::shared_ptr<const void> owner_;
  std::string_view text_;
  std::vector<Entry> entries_;  // By address.
  pmukit::internal::AddressDirectory<Entry, &Entry::address> directory_;
  std::mutex mutex_;
  std::map<std::string, std::optional<uint64_t>> addresses_;  // Those asked for so far.
};

// The names that `list` has for the kernel or a module. With `same_boot`, the list is refused
// unless it has the kernel where the capture does.
absl::StatusOr<std::shared_ptr<BinaryNames>> KernelNames(std::shared_ptr<Kallsyms> list,
                                                         const Binary& binary, bool same_boot);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_KALLSYMS_H_
