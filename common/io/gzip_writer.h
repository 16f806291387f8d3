#ifndef PMUKIT_COMMON_IO_GZIP_WRITER_H_
#define PMUKIT_COMMON_IO_GZIP_WRITER_H_

#include <zlib.h>

#include <string_view>

#include "absl/status/status.h"
#include "pmukit/common/io/buffered_writer.h"

namespace pmukit::internal {

// Compresses an output piece by piece, in gzip's format. Equal input gives equal bytes.
class GzipWriter {
 public:
  explicit GzipWriter(WriteBytes write);
  GzipWriter(const GzipWriter&) = delete;
  GzipWriter& operator=(const GzipWriter&) = delete;
  ~GzipWriter() { deflateEnd(&stream_); }

  absl::Status Write(std::string_view bytes) { return Deflate(bytes, Z_NO_FLUSH); }
  // To be called at the end.
  absl::Status Finish() { return Deflate("", Z_FINISH); }

 private:
  absl::Status Deflate(std::string_view bytes, int flush);

  WriteBytes write_;
  z_stream stream_ = {};
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_IO_GZIP_WRITER_H_
