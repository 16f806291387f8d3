#ifndef PMUKIT_IBS_SYMBOLS_NAMER_H_
#define PMUKIT_IBS_SYMBOLS_NAMER_H_

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/btree_map.h"
#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "pmukit/ibs/profile/name_pool.h"
#include "pmukit/ibs/symbols/binary_names.h"
#include "pmukit/ibs/symbols/place.h"
#include "pmukit/ibs/symbols/symbol_source.h"

namespace pmukit::ibs::internal {

// `symbols` may be null.
inline pmukit::internal::SourceLine SourceLineOf(const NamedSite& site, SymbolSource* symbols) {
  return NamesOf(site.binary, symbols)
      ->LineAt(site.offset + (site.binary != nullptr ? site.binary->base : 0));
}

// Gives places their names. Any thread may use it, but for EndCapture.
class Namer {
 public:
  // What to find besides the function.
  struct Detail {
    bool lines = false;
    bool inlined = false;
    bool aliases = false;
    bool outlasts_capture = false;  // The places are kept, and so must their details be.
  };

  // `symbols` may be null.
  Namer(SymbolSource* symbols, Detail detail, NamePool& names)
      : symbols_(symbols), detail_(detail), names_(names) {}

  // Names those that have no name yet, with up to `jobs` binaries in work at once. The caller may
  // afterwards read the functions, lines and details of these places.
  absl::Status Name(std::span<KnownPlace* const> places, size_t jobs);

  // Of a place that has its name.
  const NamedSite* SiteOf(KnownPlace& known);

  // Loads, side by side, the binaries that a capture lists by build id. Work that names as it goes
  // would otherwise come to them one by one, and all its workers would wait for each.
  absl::Status Preload(const std::map<std::string, std::string>& build_ids, size_t jobs);

  // For other questions. `mapped` may be null.
  std::shared_ptr<BinaryNames> Load(const MappedBinary* mapped) {
    return NamesOf(mapped, symbols_);
  }

  // For a site that was named without its line. Null if that is not known.
  const Line* LineOf(const NamedSite& site) { return names_.Intern(SourceLineOf(site, symbols_)); }

  // From files, which know where each function ends.
  bool names_functions_alone() const {
    return symbols_ != nullptr && is_concurrent() && !detail_.inlined;
  }
  bool finds_lines() const { return detail_.lines; }
  SymbolSource* symbols() const { return symbols_; }
  NamePool& names() { return names_; }

  // Gives each new site the address at which it was first seen, and frees the places' details.
  void EndCapture();

 private:
  using Wanted = std::pair<uint64_t, KnownPlace*>;  // With its offset.

  // What is said of all the places from an offset up to some end.
  struct Span {
    uint64_t first;
    const Function* function;
    const std::vector<const std::string*>* aliases;
    bool lacks_symbol;
  };
  using Spans = absl::btree_map<uint64_t, Span>;  // By their last offsets.
  // It serves the binaries with some ids, and guards the names of their places.
  struct Stripe {
    std::mutex mutex;
    absl::flat_hash_map<const MappedBinary*, Spans> spans;
  };

  // Unless it `waits`, it gives false if another thread is at work on that binary.
  bool NameInOneBinary(std::span<Wanted> places, bool waits);
  Spans::value_type SpanAt(const Place& place, BinaryNames& source, Spans& spans);
  KnownPlace::Details& DetailsOf(KnownPlace& known);
  // Null if the function has but one name.
  const std::vector<const std::string*>* KeepAliases(const std::vector<std::string>& names);
  bool is_concurrent() const { return symbols_ == nullptr || symbols_->is_concurrent(); }
  void AddInlined(KnownPlace& known, BinaryNames& source);

  SymbolSource* const symbols_;
  const Detail detail_;
  NamePool& names_;
  uint32_t capture_ = 0;

  // Of the capture being read.
  std::mutex mutex_;
  std::deque<KnownPlace::Details> details_;
  std::deque<KnownPlace> outer_frames_;
  std::deque<std::vector<const std::string*>> aliases_;
  std::vector<const KnownPlace*> places_with_sites_;

  std::array<Stripe, 251> stripes_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_NAMER_H_
