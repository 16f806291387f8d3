#ifndef PMUKIT_AIE_TRACE_DECODING_BUFFER_H_
#define PMUKIT_AIE_TRACE_DECODING_BUFFER_H_

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/io/input.h"
#include "pmukit/common/io/raw_input.h"

namespace pmukit::aie::trace {
namespace internal {
class WordReader;
}  // namespace internal

// A saved trace buffer: little-endian words, or text with each word in hex, with or without "0x".
// Copies share the bytes.
class Buffer {
 public:
  // A stream is first copied to a nameless file. Refuses more than 4 GiB.
  static absl::StatusOr<Buffer> Open(Input input);

  const std::string& name() const { return input_->name(); }

 private:
  friend class internal::WordReader;

  Buffer() = default;
  absl::Status SkipTitle();

  std::shared_ptr<const pmukit::internal::RawInput> input_;
  std::string_view bytes_;
  bool is_text_ = false;
  size_t title_lines_ = 0;
};

namespace internal {

// Reads the words once, and gives the memory behind them back on the way.
class WordReader {
 public:
  // The buffer must outlive it.
  explicit WordReader(const Buffer& buffer) : buffer_(buffer), rest_(buffer.bytes_) {}

  // Fills `words` unless the end comes first, and returns how many it stored. Text that is no
  // word is an end too, with a bad status().
  size_t Read(std::span<uint32_t> words);
  const absl::Status& status() const { return status_; }

  // Whether the file ended within a word, which was left out.
  bool ends_within_word() const { return ends_within_word_; }
  size_t file_position() const { return buffer_.bytes_.size() - rest_.size(); }
  size_t file_size() const { return buffer_.bytes_.size(); }
  size_t line() const { return buffer_.title_lines_ + newlines_ + 1; }

  // For each byte offset among the words, in rising order: "NAME[:LINE]: byte offset N (0xN)".
  // It takes the place of reading.
  std::vector<std::string> Places(std::span<const uint64_t> offsets) &&;

 private:
  size_t ReadRaw(std::span<uint32_t> words);
  size_t ReadText(std::span<uint32_t> words);
  size_t ReadCleanLines(std::span<uint32_t> words);
  void SkipToWord();
  void Evict();

  const Buffer& buffer_;
  std::string_view rest_;
  size_t newlines_ = 0;
  size_t evicted_ = 0;
  bool ends_within_word_ = false;
  absl::Status status_;
};

}  // namespace internal
}  // namespace pmukit::aie::trace

#endif  // PMUKIT_AIE_TRACE_DECODING_BUFFER_H_
