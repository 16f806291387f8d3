#ifndef PMUKIT_EBB_ARRANGER_H_
#define PMUKIT_EBB_ARRANGER_H_

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/container/inlined_vector.h"
#include "pmukit/ebb/alternatives.h"
#include "pmukit/ebb/cpu.h"
#include "pmukit/ebb/event.h"

namespace pmukit::ebb::internal {

// Some requests as the events to open, in order.
struct Arrangement {
  static constexpr int kCompanion = -1;

  absl::InlinedVector<Event, 2 * kCounters + 1> events;
  absl::InlinedVector<int, 2 * kCounters + 1> requests;  // An index, or kCompanion.
};

enum class Codes : uint8_t { kAsGiven, kAny };

// Makes one group of some requests, which are `chosen` by their indices.
class Arranger {
 public:
  Arranger(Cpu cpu, std::span<const Counter> requests);

  size_t size() const { return alternatives_.size(); }
  Event asked(int request) const { return alternatives_[request].front(); }
  bool HasAlternatives(int request) const { return alternatives_[request].size() > 1; }
  // Bit n - 1 is set if the request can count on PMCn.
  uint32_t CountersFor(int request, Codes codes) const;

  bool Fits(std::span<const int> chosen, Codes codes) const;

  // With as few alternative codes as will do. If none will, it has the codes as given.
  Arrangement Arrange(std::span<const int> chosen) const;

  // For requests that do not fit: names some that already clash, and the rule.
  std::string WhyNotTogether(std::span<const int> chosen) const;

 private:
  Arrangement AsGiven(std::span<const int> chosen) const;
  bool ChooseCodes(Arrangement& choice, size_t position, size_t swaps_left) const;
  std::string WhyNotAsGiven(std::span<const int> chosen) const;

  Cpu cpu_;
  std::vector<Alternatives> alternatives_;  // By request.
};

}  // namespace pmukit::ebb::internal

#endif  // PMUKIT_EBB_ARRANGER_H_
