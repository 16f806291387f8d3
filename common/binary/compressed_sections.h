#ifndef PMUKIT_COMMON_BINARY_COMPRESSED_SECTIONS_H_
#define PMUKIT_COMMON_BINARY_COMPRESSED_SECTIONS_H_

#include <cstddef>
#include <memory>
#include <string_view>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "pmukit/common/binary/elf_file.h"

// What a file keeps compressed. A failure gives its cause as a clause.
namespace pmukit::internal {

// A section that is compressed with zlib or zstd. It looks empty to libelf and libdw until it is
// shown, so that they never unpack it themselves, which they do slowly, and whether or not it is
// needed. It may grow to 1,000 times its size, or to 64 MiB.
class PackedSection {
 public:
  PackedSection(const ElfFile& file, const ElfFile::Section& section);

  std::string_view name() const { return section_.name; }
  size_t packed_size() const { return packed_.size(); }
  bool is_shown() const { return is_shown_; }
  const absl::Status& status() const { return status_; }

  // The steps, in order. The second and third may run at once, on any threads, and the third may be
  // left out: it only takes the page faults off the second.
  void MakeRoom();
  void Unpack();
  void TouchRoom() const;
  void Show();

 private:
  struct Free {
    void operator()(char* memory) const;
    size_t size;
  };

  const ElfFile* file_;
  ElfFile::Section section_;
  GElf_Chdr header_ = {};
  std::string_view packed_;
  std::unique_ptr<char, Free> plain_;
  absl::Status status_;
  bool is_shown_ = false;
};

// The file of symbols inside `file` (MiniDebugInfo), of up to 256 MiB. Null if there is none.
absl::StatusOr<std::unique_ptr<ElfFile>> MiniDebugInfoOf(const ElfFile& file);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_COMPRESSED_SECTIONS_H_
