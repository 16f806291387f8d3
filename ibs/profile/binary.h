#ifndef PMUKIT_IBS_PROFILE_BINARY_H_
#define PMUKIT_IBS_PROFILE_BINARY_H_

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace pmukit::ibs {

// Something that code ran from, as a capture describes it.
struct Binary {
  enum class Kind : uint8_t { kUnknown, kFile, kKernel, kModule, kJit };

  Kind kind = Kind::kUnknown;
  std::string path = {};      // For kJit, that of its perf-PID.map.
  std::string build_id = {};  // In hex. Empty if the capture has none.
  // For the kernel and its modules: a symbol of the kernel, and the address that it had.
  std::string anchor = {};
  uint64_t anchor_address = 0;
  std::string capture = {};  // For kJit: the name of the capture, since pids repeat.
  std::string host = {};     // For a kFile without a build id: where it was recorded.

  friend auto operator<=>(const Binary&, const Binary&) = default;
};

namespace internal {

// Some of a file's code, where the first process to map it had it.
struct CodeSegment {
  bool Has(uint64_t place) const { return place - offset < size; }

  uint64_t start;
  uint64_t size;
  uint64_t offset;
};

// A binary as a capture mapped it.
struct MappedBinary {
  Binary binary;
  // The kernel and its modules are named by address. Less this, an address is the same on any boot.
  uint64_t base = 0;
  // It is one function, such as a BPF program, and its path is that function's name.
  bool is_function = false;

  bool is_of_other_host = false;  // Only for JIT code.

  // What may tell whether this machine has the same binary. One with a build id has these only if
  // its path leads to another inode here, since perf may then have noted that other file's id.
  bool is_of_this_kernel = false;     // By its host's name and its release.
  uint64_t inode = 0;                 // 0 if it is not known, and
  uint32_t inode_generation = 0;      // likewise.
  uint64_t device = 0;                // Of that inode.
  int64_t recorded_from = INT64_MAX;  // These two are in nanoseconds since 1970.
  int64_t recorded_by = INT64_MAX;

  std::string module_build_id = {};  // A module's `binary` has the kernel's.

  // The rest is no part of the key.
  int32_t first_pid = 0;  // Of the first process to map it.
  // The NamePool sets these.
  uint32_t id = 0;  // From 1.
  const std::string* path = nullptr;
  // A module is one build, wherever it lay. It is shown by the first path that it had.
  uint32_t module = 0;
  const std::string* module_path = nullptr;
  mutable std::vector<CodeSegment> segments = {};  // They grow while a capture is read.

  auto Key() const {
    return std::tie(binary, base, is_function, is_of_other_host, is_of_this_kernel, inode,
                    inode_generation, device, recorded_from, recorded_by, module_build_id);
  }
  friend bool operator==(const MappedBinary& a, const MappedBinary& b) {
    return a.Key() == b.Key();
  }
  friend bool operator<(const MappedBinary& a, const MappedBinary& b) { return a.Key() < b.Key(); }
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const MappedBinary& one) {
    return Hash::combine(std::move(hash), one.binary.path, one.binary.build_id, one.base,
                         one.inode);
  }
};

inline std::string_view PathOf(const MappedBinary* mapped) {
  return mapped != nullptr ? std::string_view(mapped->binary.path) : "[unknown]";
}

}  // namespace internal

}  // namespace pmukit::ibs

#endif  // PMUKIT_IBS_PROFILE_BINARY_H_
