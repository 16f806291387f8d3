// Books seats on random flights. Its struct has a poor layout, which docs/tutorial.md mends.
// -DADVISED builds it with the order that `pmukit ibs layout` advises.

#include <cstdint>
#include <cstdlib>
#include <vector>

#ifndef ADVISED
struct Flight {
  uint32_t seats_free;
  char route[76];
  double fare;
  char crew[96];
  bool is_open;
  uint64_t bookings;
};
#else
struct Flight {
  double fare;
  uint64_t bookings;
  uint32_t seats_free;
  bool is_open;
  char route[76];
  char crew[96];
};
#endif

void Open(Flight& flight, uint32_t seats) {
  flight.seats_free = seats;
  flight.fare = 99.0;
  flight.is_open = true;
}

// Returns the fare, or 0 if there is no seat.
[[gnu::noinline]] double Book(Flight& flight) {
  if (!flight.is_open || flight.seats_free == 0) return 0;
  --flight.seats_free;
  ++flight.bookings;
  return flight.fare;
}

int main(int argc, char** argv) {
  const int bookings = argc > 1 ? std::atoi(argv[1]) : 60000;
  std::vector<Flight> flights(16384);
  for (Flight& flight : flights) Open(flight, bookings);
  double income = 0;
  uint32_t random = 1;
  for (int i = 0; i < bookings; ++i) {
    random = (random * 1664525) + 1013904223;
    income += Book(flights[random >> 18]);
  }
  return income > 0 ? 0 : 1;
}
