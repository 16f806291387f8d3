// Books seats on flights, in the order in which the requests come. docs/tutorial.md makes it
// faster. The argument is the number of requests. -DADVISED adds what `pmukit ibs advise` says.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <vector>

struct alignas(64) Flight {
  uint32_t seats_free = 180;
  uint32_t bookings = 0;
  uint64_t fare_cents = 9900;
  char route[48] = {};
};

// Returns the fare with its taxes, or 0 if there is no seat. Each booking raises the fare.
inline uint64_t Book(Flight& flight) {
  if (flight.seats_free == 0) return 0;
  --flight.seats_free;
  ++flight.bookings;
  uint64_t cents = flight.fare_cents += flight.bookings;
  for (const uint64_t per_mille : {75, 45, 30, 21, 12, 8, 5, 3}) cents += cents * per_mille / 1024;
  return cents;
}

[[gnu::noinline]] uint64_t BookAll(std::vector<Flight>& flights,
                                   const std::vector<uint32_t>& requests) {
  uint64_t income = 0;
  for (size_t i = 0; i < requests.size(); ++i) {
#ifdef ADVISED
    if (i + 32 < requests.size()) __builtin_prefetch(&flights[requests[i + 32]].seats_free);
#endif
    income += Book(flights[requests[i]]);
  }
  return income;
}

int main(int argc, char** argv) {
  constexpr size_t kBatch = 4000;
  const size_t count = argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 60000;
  std::vector<Flight> flights(std::clamp<size_t>(count / 10, 1 << 14, 1 << 21));
  std::vector<uint32_t> requests;
  uint64_t income = 0;
  uint32_t random = 1;
  for (size_t done = 0; done < count; done += kBatch) {
    requests.resize(std::min(kBatch, count - done));
    for (uint32_t& request : requests) {
      random = (random * 1664525) + 1013904223;
      request = uint64_t{random} * flights.size() >> 32;
    }
    income += BookAll(flights, requests);
  }
  std::printf("%lu cents\n", income);
}
