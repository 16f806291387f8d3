#include "pmukit/common/io/gzip_writer.h"

#include <new>

#include "pmukit/common/base/status_macros.h"

namespace pmukit::internal {

GzipWriter::GzipWriter(WriteBytes write) : write_(write) {
  constexpr int kWithGzipHeader = 16;
  constexpr int kMemoryLevel = 8;  // zlib's default.
  if (deflateInit2(&stream_, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + kWithGzipHeader, kMemoryLevel,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
}

absl::Status GzipWriter::Deflate(std::string_view bytes, int flush) {
  stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(bytes.data()));
  stream_.avail_in = static_cast<uInt>(bytes.size());
  char packed[32 << 10];
  do {
    stream_.next_out = reinterpret_cast<Bytef*>(packed);
    stream_.avail_out = sizeof packed;
    deflate(&stream_, flush);
    if (const size_t size = sizeof packed - stream_.avail_out; size != 0) {
      PMUKIT_RETURN_IF_ERROR(write_({packed, size}));
    }
  } while (stream_.avail_out == 0);
  return absl::OkStatus();
}

}  // namespace pmukit::internal
