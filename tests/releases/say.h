#ifndef PMUKIT_TESTS_RELEASES_SAY_H_
#define PMUKIT_TESTS_RELEASES_SAY_H_

#include <cstdint>
#include <iostream>
#include <optional>
#include <type_traits>

// How the programs of a release print their answers.
namespace release {

struct Hex {
  std::optional<uint64_t> value;
};

template <typename T>
void Put(const T& value) {
  if constexpr (std::is_integral_v<T>) {
    std::cout << +value;
  } else {
    std::cout << value;
  }
}

template <typename T>
void Put(const std::optional<T>& value) {
  value ? Put(*value) : Put("none");
}

inline void Put(Hex hex) {
  std::cout << std::hex << std::showbase;
  Put(hex.value);
  std::cout << std::dec;
}

// Prints one line.
template <typename... Values>
void Say(const char* topic, const Values&... values) {
  std::cout << topic << ':';
  ((std::cout << ' ', Put(values)), ...);
  std::cout << '\n';
}

}  // namespace release

#endif  // PMUKIT_TESTS_RELEASES_SAY_H_
