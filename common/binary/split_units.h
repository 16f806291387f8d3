#ifndef PMUKIT_COMMON_BINARY_SPLIT_UNITS_H_
#define PMUKIT_COMMON_BINARY_SPLIT_UNITS_H_

#include <elfutils/libdw.h>

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "absl/status/statusor.h"
#include "pmukit/common/binary/dwarf_file.h"
#include "pmukit/common/binary/elf_file.h"

namespace pmukit::internal {

// Under -gsplit-dwarf, a binary has only a skeleton of each unit, with its addresses and lines. The
// rest lies in a .dwo file, or in one .dwp file for all. This opens those once they are needed, for
// one handle. It is for one thread at a time.
class SplitUnits {
 public:
  // `file` must outlive it.
  explicit SplitUnits(DwarfFile& file) : file_(file) {}

  // The unit that has the entries of `unit`, which is itself unless it is a skeleton. It fails with
  // kNotFound, and with its cause and remedy as a clause.
  const absl::StatusOr<Dwarf_Die>& EntriesOf(Dwarf_Die unit);

 private:
  // A file that has only a skeleton like one of the binary's.
  struct StandIn {
    std::string abbreviations = {};
    std::string entries = {};
    std::unique_ptr<ElfFile> file = {};
    DwarfFile::Handle::Owner dwarf{nullptr, dwarf_end};
  };

  absl::StatusOr<Dwarf_Die> Find(Dwarf_Die skeleton, const std::string& name);
  std::optional<Dwarf_Die> InFile(Dwarf_Die skeleton, const std::string& path);
  std::optional<Dwarf_Die> InPackage(Dwarf_Die skeleton, const std::string& path);

  DwarfFile& file_;
  std::optional<std::vector<std::string>> packages_;
  std::optional<DwarfFile::Handle::Owner> beside_package_;
  std::deque<StandIn> stand_ins_;
  absl::node_hash_map<const Dwarf_CU*, absl::StatusOr<Dwarf_Die>> units_;
};

}  // namespace pmukit::internal

#endif  // PMUKIT_COMMON_BINARY_SPLIT_UNITS_H_
