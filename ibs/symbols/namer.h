#ifndef PMUKIT_IBS_SYMBOLS_NAMER_H_
#define PMUKIT_IBS_SYMBOLS_NAMER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>
#include <span>
#include <utility>

#include "absl/status/status.h"
#include "pmukit/ibs/symbols/binary_loader.h"
#include "pmukit/ibs/symbols/name_pool.h"
#include "pmukit/ibs/symbols/place.h"

namespace pmukit::ibs::internal {

// Gives places their names.
class Namer {
 public:
  // `symbols` may be null. Unless it has a loader, it is called only under `user_code`.
  Namer(SymbolSource* symbols, std::mutex& user_code, bool with_lines, NamePool& names)
      : symbols_(symbols), user_code_(user_code), with_lines_(with_lines), names_(names) {}

  // Names those that have no name yet, with up to `jobs` binaries in work at once. Any thread may
  // call it, and may afterwards read the functions and lines of these places.
  absl::Status Name(std::span<KnownPlace* const> places, size_t jobs);

  // Of a place that has its name. Any thread may call it.
  const NamedSite* SiteOf(KnownPlace& known);

  NamePool& names() { return names_; }

  // Gives each new site the address at which it was first seen.
  void EndCapture(const std::deque<KnownPlace>& places);

 private:
  using Wanted = std::pair<uint64_t, KnownPlace*>;  // With its offset.

  std::shared_ptr<BinaryNames> Load(const MappedBinary* mapped);
  void NameInOneBinary(std::span<Wanted> places);

  SymbolSource* const symbols_;
  std::mutex& user_code_;
  const bool with_lines_;
  NamePool& names_;
  uint32_t capture_ = 0;
  std::array<std::mutex, 251> binary_locks_;  // By a binary's hash. They guard the names of places.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_NAMER_H_
