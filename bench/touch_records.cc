// The floor for any reader of a seekable perf.data file: maps it, and reads each record's header.

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdint>
#include <cstdio>

#include "pmukit/common/base/endian.h"

int main(int argc, char** argv) {
  using pmukit::internal::LoadLittle;
  const int file = argc == 2 ? open(argv[1], O_RDONLY) : -1;
  const void* const mapping =
      mmap(nullptr, lseek(file, 0, SEEK_END), PROT_READ, MAP_PRIVATE, file, 0);
  if (mapping == MAP_FAILED) {
    std::perror("usage: touch_records FILE");
    return 1;
  }
  const char* const start = static_cast<const char*>(mapping);
  const char* record = start + LoadLittle<uint64_t>(start + 40);
  const char* const end = record + LoadLittle<uint64_t>(start + 48);
  size_t samples = 0;
  for (; record < end; record += LoadLittle<uint16_t>(record + 6)) {
    samples += LoadLittle<uint32_t>(record) == 9 ? 1 : 0;
  }
  std::printf("%zu samples\n", samples);
  return 0;
}
