#ifndef PMUKIT_CELL_MISNOMERS_H_
#define PMUKIT_CELL_MISNOMERS_H_

#include <cstdint>
#include <string_view>

namespace pmukit::cell::internal {

// A name in OProfile or libpfm that is misspelt, or contradicts what that source says of the
// signal.
struct Misnomer {
  uint32_t number;
  std::string_view wrong;
  std::string_view right;  // No other signal has it in either source, in any letter case.
};

inline constexpr Misnomer kMisnomers[] = {
    {.number = 2221, .wrong = "DATA_ERAT_MISS_TH1", .right = "L1_DCACHE_MISS_TH1"},
    {.number = 3207, .wrong = "larx_miss_th1", .right = "L2_LWARX_LDARX_MISS_TH0"},
    {.number = 3214, .wrong = "stcx_miss_th1", .right = "L2_STWCX_STDCX_MISS_TH0"},
    {.number = 3419, .wrong = "stcx_miss_th2", .right = "L2_STWCX_STDCX_MISS_TH1"},
    {.number = 8127, .wrong = "lnog_env_sent", .right = "long_env_sent"},
    {.number = 8322, .wrong = "cmd_credit_only_PLG", .right = "BIF_IOIF0_DATA_CREDIT_ONLY_PLG_2"},
    {.number = 8422, .wrong = "cmd_credit_only_PLG", .right = "BIF_IOIF1_DATA_CREDIT_ONLY_PLG_2"},
};

// `name`, unless that is a wrong name of this signal.
constexpr std::string_view RightName(uint32_t number, std::string_view name) {
  for (const Misnomer& misnomer : kMisnomers) {
    if (misnomer.number == number && misnomer.wrong == name) return misnomer.right;
  }
  return name;
}

// The name that RightName replaces with `name`. Empty if there is none.
constexpr std::string_view WrongName(uint32_t number, std::string_view name) {
  for (const Misnomer& misnomer : kMisnomers) {
    if (misnomer.number == number && misnomer.right == name) return misnomer.wrong;
  }
  return {};
}

}  // namespace pmukit::cell::internal

#endif  // PMUKIT_CELL_MISNOMERS_H_
