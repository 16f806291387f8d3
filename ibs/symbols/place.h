#ifndef PMUKIT_IBS_SYMBOLS_PLACE_H_
#define PMUKIT_IBS_SYMBOLS_PLACE_H_

#include <atomic>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "pmukit/ibs/symbols/site.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

// A binary as one capture mapped it.
struct MappedBinary {
  Binary binary;
  // The kernel and its modules are named by address. Less this, an address is the same on any boot.
  uint64_t base = 0;

  friend bool operator==(const MappedBinary&, const MappedBinary&) = default;
  template <typename Hash>
  friend Hash AbslHashValue(Hash hash, const MappedBinary& one) {
    return Hash::combine(std::move(hash), one.binary.path, one.binary.build_id, one.base);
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
  explicit KnownPlace(const Place& where) : place(where) {}

  Place place;
  Sighting first;
  // Null until it is named.
  const Function* function = nullptr;
  const Line* line = nullptr;
  std::atomic<NamedSite*> site = nullptr;  // Null until one is needed.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_PLACE_H_
