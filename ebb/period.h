#ifndef PMUKIT_EBB_PERIOD_H_
#define PMUKIT_EBB_PERIOD_H_

#include <cstdint>
#include <optional>

namespace pmukit::ebb {

// The number of events from one overflow to the next: 1 to 2^31. A counter overflows when its top
// bit turns on, so it starts that many events below 0x80000000.
class Period {
 public:
  // For a constant. One that is out of range does not compile.
  consteval explicit Period(uint64_t events) : Period(Of(events).value()) {}

  static constexpr std::optional<Period> Of(uint64_t events) {
    if (events == 0 || events > kOverflow) return std::nullopt;
    return Period(Checked(), static_cast<uint32_t>(events));
  }
  // Empty for a value that has already overflowed.
  static constexpr std::optional<Period> FromPreload(uint64_t preload) {
    return preload < kOverflow ? Of(kOverflow - preload) : std::nullopt;
  }
  static constexpr Period Longest() { return Period(Checked(), kOverflow); }

  constexpr uint32_t events() const { return events_; }
  constexpr uint32_t preload() const { return kOverflow - events_; }

  // What a counter that now reads `value` has counted since it was loaded with preload().
  constexpr uint32_t EventsSinceReload(uint32_t value) const { return value - preload(); }

  friend constexpr bool operator==(Period, Period) = default;

 private:
  static constexpr uint32_t kOverflow = 0x80000000;

  struct Checked {};
  constexpr Period(Checked /*tag*/, uint32_t events) : events_(events) {}

  uint32_t events_;
};

// It does not convert from the result of Period::Of, so a bad period cannot turn into none.
struct PeriodOrNone : std::optional<Period> {
  constexpr PeriodOrNone() = default;
  constexpr PeriodOrNone(std::nullopt_t /*none*/) {}           // NOLINT(*-explicit-*)
  constexpr PeriodOrNone(Period period) : optional(period) {}  // NOLINT(*-explicit-*)

  friend constexpr bool operator==(const PeriodOrNone&, const PeriodOrNone&) = default;
  // Without this, clang finds the comparison ambiguous.
  friend constexpr bool operator==(const PeriodOrNone& maybe, const Period& period) {
    return maybe && *maybe == period;
  }
};

}  // namespace pmukit::ebb

#endif  // PMUKIT_EBB_PERIOD_H_
