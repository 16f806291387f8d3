#ifndef PMUKIT_IBS_STREAM_FUNCTION_SIEVE_H_
#define PMUKIT_IBS_STREAM_FUNCTION_SIEVE_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "absl/status/status.h"
#include "pmukit/ibs/stream/place_index.h"
#include "pmukit/ibs/stream/sample_filter.h"
#include "pmukit/ibs/symbols/namer.h"

namespace pmukit::ibs::internal {

// Tells one worker which places lie in the functions that a filter wants. It numbers and names only
// functions, which are far fewer than places, so the samples of the others cost little.
class FunctionSieve {
 public:
  // What the workers of one capture share.
  struct Shared {
    Shared(size_t workers, SymbolSource* symbols, NamePool& names)
        : registry(workers), namer(symbols, {.aliases = true}, names) {}

    PlaceRegistry registry;
    Namer namer;
  };

  // Both must outlive it.
  FunctionSieve(Shared& shared, NameTest& test)
      : functions_(shared.registry), namer_(shared.namer), test_(test) {
    functions_.JoinFunctions(namer_);
  }

  absl::Status Judge(std::span<const Place> places);
  // By its index among those.
  bool Passes(size_t place) const { return verdicts_[numbers_[place]]; }

 private:
  PlaceIndex functions_;
  Namer& namer_;
  NameTest& test_;
  std::span<const uint32_t> numbers_;
  std::vector<bool> verdicts_;  // By number.
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_STREAM_FUNCTION_SIEVE_H_
