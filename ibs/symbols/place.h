#ifndef PMUKIT_IBS_SYMBOLS_PLACE_H_
#define PMUKIT_IBS_SYMBOLS_PLACE_H_

#include <atomic>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "pmukit/ibs/profile/site.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

// A binary as one capture mapped it.
struct MappedBinary {
  Binary binary;
  // The kernel and its modules are named by address. Less this, an address is the same on any boot.
  uint64_t base = 0;
  // It is one function, such as a BPF program, and its path is that function's name.
  bool is_function = false;

  bool is_of_other_host = false;  // Only for JIT code.

  // What may tell, without a build id, whether this machine has the same binary.
  bool is_of_this_kernel = false;   // By its host's name and its release.
  uint64_t inode = 0;               // 0 if it is not known, and
  uint32_t inode_generation = 0;    // likewise.
  int64_t recorded_by = INT64_MAX;  // In nanoseconds since 1970.

  std::string module_build_id = {};  // A module's `binary` has the kernel's.

  uint32_t id = 0;  // From 1, in its capture. It is no part of the key.

  auto Key() const {
    return std::tie(binary, base, is_function, is_of_other_host, is_of_this_kernel, inode,
                    inode_generation, recorded_by, module_build_id);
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

// Where an instruction is, whichever process ran it.
struct Place {
  const MappedBinary* binary;  // Null if nothing was mapped there.
  uint64_t offset;             // In a file. In any other binary, it is the address.

  friend bool operator==(const Place&, const Place&) = default;
};

// Stands for every caller that lies in no mapping.
inline constexpr Place kJunk = {nullptr, UINT64_MAX};

// It orders the samples of one capture in the same way, whether or not the reader sorted them.
struct Moment {
  uint64_t time = UINT64_MAX;
  uint64_t sequence = UINT64_MAX;  // How many samples were read before.

  friend auto operator<=>(const Moment&, const Moment&) = default;
};

// When a place was first seen, and at which address.
struct Sighting {
  void KeepEarlier(const Sighting& other) {
    if (other.moment < moment) *this = other;
  }

  Moment moment = {};
  uint64_t address = 0;
};

struct Line {
  std::string_view file() const { return std::string_view(text).substr(0, file_size); }

  std::string text;  // "FILE:LINE"
  size_t file_size;
  uint32_t number;
};

// A site that is no moved copy of another.
struct NamedSite : Site {
  uint64_t offset;    // From its binary's base.
  uint32_t capture;   // The number of the first that had it, and
  Moment first = {};  // when it did.
};

// What all workers share of one place, while one capture is read.
struct KnownPlace {
  // What few kinds of work ask for.
  struct Details {
    // If the function is inlined: the same place, as the call of it in the function around it.
    KnownPlace* outer = nullptr;
    const KnownPlace* innermost = nullptr;                     // Set in such an outer frame.
    const std::vector<const std::string*>* aliases = nullptr;  // Of the outermost function.
  };

  explicit KnownPlace(const Place& where) : place(where) {}

  KnownPlace* outer() const { return details ? details->outer : nullptr; }
  bool is_outer() const { return details && details->innermost; }

  Place place;
  Sighting first;  // An outer frame has none of its own.
  // Null until it is named.
  const Function* function = nullptr;
  const Line* line = nullptr;
  Details* details = nullptr;
  bool lacks_symbol = false;
  std::atomic<NamedSite*> site = nullptr;  // Null until one is needed.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_PLACE_H_
