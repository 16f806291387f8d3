#ifndef PMUKIT_COMMON_BINARY_DWARF_FILE_H_
#define PMUKIT_COMMON_BINARY_DWARF_FILE_H_

#include <elfutils/libdw.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"
#include "pmukit/common/base/load_cache.h"
#include "pmukit/common/base/spare_threads.h"
#include "pmukit/common/binary/compressed_sections.h"
#include "pmukit/common/binary/elf_file.h"
#include "pmukit/common/binary/line_table.h"
#include "pmukit/common/binary/part_finder.h"
#include "pmukit/common/binary/supplement_forms.h"

namespace pmukit::internal {

// The DWARF of one file, which may have none, for all its readers. It unpacks each section once
// that is needed, and reads each table of lines once. Any thread may use it.
class DwarfFile {
 public:
  // Unwinding; lines and inlined calls; those and variables.
  enum class Need : uint8_t { kFrames, kCode, kData };

  // A reader's own view. libdw serves one thread at a time, but once all units have been listed,
  // several threads may each walk the entries of a different unit, if they follow no references.
  struct Handle {
    using Owner = std::unique_ptr<Dwarf, int (*)(Dwarf*)>;

    Owner shared{nullptr, dwarf_end};  // Of dwz's file.
    Owner dwarf{nullptr, dwarf_end};   // Null if there is none, or it cannot be read at all.
    absl::Status status = {};          // What is damaged or missing, as a clause.
  };

  // All must outlive it, and no other thread may be using `file` just now.
  DwarfFile(const ElfFile& file, PartFinder& parts, SpareThreads& threads);

  // Beyond kFrames, it checks the sections and the first entry of each unit, and so lists them all.
  Handle Open(Need need);

  // `unit` is from any handle that was opened for kCode or kData. Only its first entry is read
  // there, unless it lies in another file, as a split unit does. The result lives as long as this.
  const LineTable& LinesOf(Dwarf_Die unit);
  // The file that declares an entry of such a unit, or null.
  const std::string* SourceOf(Dwarf_Die entry);
  // A split unit has the lines of its skeleton.
  void NoteSkeleton(Dwarf_Die split, Dwarf_Die skeleton);
  // It is empty unless a handle has needed it.
  std::string_view BytesOf(std::string_view section);

  const GElf_Phdr& thread_segment() const { return file_.thread_segment(); }
  PartFinder& parts() const { return parts_; }
  SpareThreads& threads() const { return threads_; }

 private:
  // libdw frees its tables of lines only with their handle.
  struct LineReader {
    Handle handle;
    size_t rows = 0;
  };

  absl::Status Unpack(Need need);
  absl::Status UseGnuForms();
  Handle Begin();
  LineReader TakeLineReader();
  std::shared_ptr<const LineTable> ReadLines(Dwarf_Die unit);

  const ElfFile& file_;
  const bool has_supplement_ = file_.FindSection(".debug_sup").has_value();
  std::unique_ptr<ElfFile> shared_;  // It has the entries that dwz moved out of `file_`.
  absl::Status shared_status_;
  PartFinder& parts_;
  SpareThreads& threads_;

  std::mutex mutex_;  // For the files' sections, and these five.
  std::optional<GnuForms> gnu_forms_;
  std::unique_ptr<ElfFile> shared_texts_;
  std::vector<PackedSection> packed_;
  std::vector<LineReader> line_readers_;
  size_t unit_count_ = 0;

  std::mutex skeletons_mutex_;
  absl::flat_hash_map<const Dwarf_CU*, Dwarf_Die> skeletons_;

  // By their file, their offset, and the folder that their paths start from.
  LoadCache<std::tuple<const Elf*, std::optional<uint64_t>, std::string>,
            std::shared_ptr<const LineTable>>
      lines_{SIZE_MAX};
};

// Null if it has no DWARF.
DwarfFile::Handle::Owner BeginDwarf(const ElfFile& file);

// For a handle that libdw made itself. It may be null.
void ThrowWhenOutOfMemory(Dwarf* dwarf);

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_DWARF_FILE_H_
