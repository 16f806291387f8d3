#ifndef PMUKIT_COMMON_BINARY_LOADED_IMAGE_H_
#define PMUKIT_COMMON_BINARY_LOADED_IMAGE_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/go_table.h"
#include "pmukit/common/binary/routines.h"

namespace pmukit::internal {

// A binary as it lies in memory, by the addresses that its linker gave: its bytes, its variables,
// and its global offset table. It needs no DWARF, and never changes.
class LoadedImage {
 public:
  // A variable, or the room between two.
  struct Object {
    // Demangled, and without a version, or the number that gcc gives a static variable.
    std::string Name() const;
    // A vtable, a table for a switch, or the like.
    bool IsCompilers() const;

    uint64_t start;
    uint64_t size;
    const char* symbol = nullptr;  // Null between variables.
  };
  // What the loader puts in a slot of the global offset table.
  struct Slot {
    enum class Kind : uint8_t {
      kAddress,
      kThreadOffset,  // That of a thread-local variable from the thread's pointer.
      kThreadIndex,   // The slot is an argument for __tls_get_addr.
    };
    Kind kind;
    uint64_t value;  // For a thread-local variable, it is its offset among those of the binary.
  };

  // `debug_file` may be null. All must outlive it.
  LoadedImage(const ElfFile& file, const ElfFile* debug_file, const GoTable& go_table);

  uint64_t start() const { return start_; }
  uint64_t end() const { return end_; }
  // An instruction's address, less its offset in the file.
  uint64_t code_bias() const { return code_bias_; }
  bool is_x86_64() const { return is_x86_64_; }
  const GoTable& go_table() const { return go_table_; }
  // If so, a constant in its code may be an address.
  bool has_fixed_address() const { return has_fixed_address_; }
  // How far a program's thread-local variables start below the thread's pointer.
  uint64_t thread_bytes() const { return thread_bytes_; }

  // From `address` to the end of the file. It is empty if the file has nothing for that address.
  std::string_view BytesAt(uint64_t address) const;
  std::optional<uint64_t> AddressOf(uint64_t offset) const { return file_.AddressOf(offset); }
  Object ObjectAt(uint64_t address, bool is_thread_local) const;
  // Null unless it leads into this binary.
  const Slot* SlotAt(uint64_t address) const;
  // The routine that a call of this address runs, or that the slot there leads to, or null.
  const Routine* RoutineAt(uint64_t address) const;

 private:
  void ReadSegments();
  void AddObjects(const ElfFile& file);
  void ReadSlots();
  void ReadSlotsOfRoutines();

  const ElfFile& file_;
  const GoTable& go_table_;
  uint64_t start_ = UINT64_MAX;
  uint64_t end_ = 0;
  uint64_t code_bias_ = 0;
  uint64_t thread_bytes_ = 0;
  const bool is_x86_64_;
  bool has_fixed_address_ = false;
  std::vector<Object> objects_;  // These two are by start.
  std::vector<Object> thread_objects_;
  absl::flat_hash_map<uint64_t, Slot> slots_;
  absl::flat_hash_map<uint64_t, const Routine*> routines_;  // But for those of Go.
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_LOADED_IMAGE_H_
