#ifndef PMUKIT_IBS_SYMBOLS_PLACE_H_
#define PMUKIT_IBS_SYMBOLS_PLACE_H_

#include <atomic>
#include <compare>
#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/profile/name_pool.h"
#include "pmukit/ibs/profile/site.h"

namespace pmukit::ibs::internal {

// Where an instruction is, whichever process ran it.
struct Place {
  const MappedBinary* binary;  // Null if nothing was mapped there.
  uint64_t offset;             // In a file. In any other binary, it is the address.

  friend bool operator==(const Place&, const Place&) = default;
};

// Stands for every caller that lies in no mapping.
inline constexpr Place kJunk = {nullptr, UINT64_MAX};

// When a place was first seen, and at which address.
struct Sighting {
  void KeepEarlier(const Sighting& other) {
    if (other.moment < moment) *this = other;
  }

  Moment moment = {};
  uint64_t address = 0;
};

// What all workers share of one place, while one capture is read.
struct KnownPlace {
  // What few kinds of work ask for.
  struct Details {
    // If the function is inlined: the same place, as the call of it in the function around it.
    KnownPlace* outer = nullptr;
    const KnownPlace* innermost = nullptr;  // Set in such an outer frame.
  };

  explicit KnownPlace(const Place& where, uint32_t number = 0) : place(where), id(number) {}

  // Without an address. Unless `is_named`, another thread may be naming it, so it has no names.
  NamedSite AsSite(bool is_named) const {
    const MappedBinary* const binary = place.binary;
    return {{is_named ? function : nullptr, is_named ? line : nullptr, 0},
            place.offset - (binary != nullptr ? binary->base : 0),
            binary != nullptr ? binary->module : 0,
            binary};
  }

  KnownPlace* outer() const { return details ? details->outer : nullptr; }
  bool is_outer() const { return details && details->innermost; }

  Place place;
  bool lacks_symbol = false;
  uint32_t id;     // From 0, in its capture. An outer frame has none.
  Sighting first;  // An outer frame has none of its own.
  // Null until it is named.
  const Function* function = nullptr;
  const Line* line = nullptr;
  const std::vector<const std::string*>* aliases = nullptr;  // Of the outermost function.
  Details* details = nullptr;
  std::atomic<NamedSite*> site = nullptr;  // Null until one is needed.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_PLACE_H_
