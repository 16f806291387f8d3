// The consumer's own header, at the same path as one of pmukit's.
#ifndef CONSUMER_COMMON_REGISTERS_REGISTER_H_
#define CONSUMER_COMMON_REGISTERS_REGISTER_H_

#include <cstdint>
#include <cstdio>

inline void PrintRegister(const char* family, uint32_t value) {
  std::printf("%s 0x%08x\n", family, value);
}

#endif  // CONSUMER_COMMON_REGISTERS_REGISTER_H_
