#include "pmukit/common/binary/dwarf_file.h"

#include <algorithm>
#include <cerrno>
#include <functional>
#include <new>
#include <string_view>
#include <utility>

#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/binary/dwarf_damage.h"
#include "pmukit/common/binary/dwarf_entry.h"
#include "pmukit/common/binary/elf_builder.h"
#include "pmukit/common/binary/shared_dwarf.h"

namespace pmukit::internal {
namespace {

using Need = DwarfFile::Need;

// libdw would otherwise end the process.
[[gnu::noreturn]] void OutOfMemory() { throw std::bad_alloc(); }

bool IsNeeded(std::string_view section, Need need) {
  constexpr std::string_view kUnread[] = {".debug_mac", ".debug_pub", ".debug_gnu_pub",
                                          ".debug_aranges", ".debug_names"};
  if (section == ".debug_frame") return need == Need::kFrames;
  if (section.starts_with(".debug_loc")) return need == Need::kData;
  return need != Need::kFrames &&
         std::ranges::none_of(kUnread, [&](auto prefix) { return section.starts_with(prefix); });
}

size_t ListUnits(Dwarf* dwarf) {
  size_t count = 0;
  ForEachUnit(dwarf, [&](Dwarf_Die&) { ++count; });
  return count;
}

// The part of another handle that has the entry, or null.
Dwarf* HomeIn(const DwarfFile::Handle& handle, Dwarf_Die entry) {
  const Elf* const home = dwarf_getelf(dwarf_cu_getdwarf(entry.cu));
  for (Dwarf* const dwarf : {handle.dwarf.get(), handle.shared.get()}) {
    if (dwarf_getelf(dwarf) == home) return dwarf;
  }
  return nullptr;
}

// To find the unit in that handle, libdw must list all those before it, which takes far longer than
// most tables do.
LineTable LinesIn(const DwarfFile::Handle& handle, Dwarf_Die unit) {
  Dwarf* const home = HomeIn(handle, unit);
  if (home == nullptr) return LineTable(unit);
  Dwarf_Half version = 0;
  dwarf_cu_info(unit.cu, &version, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  if (const auto offset = NumberOf(unit, DW_AT_stmt_list); offset && version >= 5) {
    return {home, *offset};
  }
  for (const auto find : {dwarf_offdie, dwarf_offdie_types}) {
    Dwarf_Die found;
    if (find(home, dwarf_dieoffset(&unit), &found) != nullptr && found.addr == unit.addr) {
      return LineTable(found);
    }
  }
  return LineTable(unit);
}

}  // namespace

DwarfFile::DwarfFile(const ElfFile& file, PartFinder& parts, SpareThreads& threads)
    : file_(file), parts_(parts), threads_(threads) {
  absl::StatusOr<std::unique_ptr<ElfFile>> shared = OpenSharedDwarf(file, parts);
  shared_status_ = shared.status();
  shared_ = std::move(shared).value_or(nullptr);
  for (const ElfFile* const one : {&file_, static_cast<const ElfFile*>(shared_.get())}) {
    if (one == nullptr) continue;
    for (const ElfFile::Section& section : one->Sections()) {
      if ((section.header.sh_flags & SHF_COMPRESSED) != 0 && section.name.starts_with(".debug_")) {
        packed_.emplace_back(*one, section);
      }
    }
  }
  std::ranges::stable_sort(packed_, std::greater(), &PackedSection::packed_size);
}

// The largest section takes longer than all the rest, so a second thread first clears its way.
absl::Status DwarfFile::Unpack(Need need) {
  std::vector<PackedSection*> wanted;
  for (PackedSection& section : packed_) {
    if (!IsNeeded(section.name(), need) || section.is_shown()) continue;
    section.MakeRoom();
    wanted.push_back(&section);
  }
  threads_.Run(wanted.empty() ? 0 : wanted.size() + 1, [&](size_t task) {
    if (task == 0) return wanted.front()->Unpack();
    PackedSection& section = *wanted[task - 1];
    section.TouchRoom();
    if (&section != wanted.front()) section.Unpack();
  });
  for (PackedSection* const section : wanted) section->Show();
  for (const PackedSection& section : packed_) {
    if (IsNeeded(section.name(), need)) PMUKIT_RETURN_IF_ERROR(section.status());
  }
  return absl::OkStatus();
}

absl::Status DwarfFile::UseGnuForms() {
  std::optional<ElfFile::Section> abbreviations = file_.FindSection(".debug_abbrev");
  std::optional<ElfFile::Section> entries = file_.FindSection(".debug_info");
  // The units of DWARF 4's .debug_types would lose their abbreviations.
  if (abbreviations && entries && !file_.FindSection(".debug_types"))
    gnu_forms_ = WithGnuForms(ElfFile::ContentsOf(*abbreviations), ElfFile::ContentsOf(*entries));
  if (!gnu_forms_ || !abbreviations || !entries) {
    return absl::DataLossError(
        "its references to dwz's shared file cannot be read; run dwz without --dwarf-5");
  }
  ElfFile::Replace(*abbreviations, gnu_forms_->abbreviations);
  ElfFile::Replace(*entries, gnu_forms_->entries);
  return absl::OkStatus();
}

DwarfFile::Handle DwarfFile::Begin() {
  Handle handle;
  if (shared_ != nullptr) handle.shared = BeginDwarf(shared_texts_ ? *shared_texts_ : *shared_);
  handle.dwarf = BeginDwarf(file_);
  if (handle.dwarf && handle.shared) dwarf_setalt(handle.dwarf.get(), handle.shared.get());
  return handle;
}

DwarfFile::Handle DwarfFile::Open(Need need) {
  const std::lock_guard lock(mutex_);
  if (absl::Status status = Unpack(need); !status.ok()) return {.status = std::move(status)};
  if (need != Need::kFrames && has_supplement_ && !gnu_forms_) {
    if (absl::Status status = UseGnuForms(); !status.ok()) return {.status = std::move(status)};
  }
  // Binaries may have only texts in common, and libdw takes no file that has nothing else.
  if (need != Need::kFrames && shared_ && !shared_texts_ && !shared_->has_dwarf()) {
    const std::optional<ElfFile::Section> texts = shared_->FindSection(".debug_str");
    const NamedBytes sections[] = {{".debug_str", texts ? ElfFile::ContentsOf(*texts) : ""},
                                   {".debug_frame", " "}};
    shared_texts_ = ElfAround(sections);
  }
  Handle handle = Begin();
  if (need == Need::kFrames) return handle;
  handle.status = shared_status_.ok() ? CheckDwarf(file_, handle.dwarf.get()) : shared_status_;
  unit_count_ = ListUnits(handle.dwarf.get()) + ListUnits(dwarf_getalt(handle.dwarf.get()));
  return handle;
}

DwarfFile::LineReader DwarfFile::TakeLineReader() {
  const std::lock_guard lock(mutex_);
  if (line_readers_.empty()) return {Begin()};
  LineReader reader = std::move(line_readers_.back());
  line_readers_.pop_back();
  return reader;
}

std::shared_ptr<const LineTable> DwarfFile::ReadLines(Dwarf_Die unit) {
  LineReader reader = TakeLineReader();
  auto table = std::make_shared<const LineTable>(LinesIn(reader.handle, unit));
  reader.rows += table->rows_read();
  const std::lock_guard lock(mutex_);
  // A new handle must list the units again, so each is kept until it has done more work than that.
  if (reader.rows < 16384 + (32 * unit_count_)) line_readers_.push_back(std::move(reader));
  return table;
}

const LineTable& DwarfFile::LinesOf(Dwarf_Die unit) {
  {
    const std::lock_guard lock(skeletons_mutex_);
    if (const auto found = skeletons_.find(unit.cu); found != skeletons_.end())
      unit = found->second;
  }
  return *lines_.Get({dwarf_getelf(dwarf_cu_getdwarf(unit.cu)), NumberOf(unit, DW_AT_stmt_list),
                      std::string(DirectoryOf(unit))},
                     [&] { return ReadLines(unit); });
}

const std::string* DwarfFile::SourceOf(Dwarf_Die entry) {
  const std::optional<uint64_t> number = NumberOf(entry, DW_AT_decl_file);
  if (!number || dwarf_diecu(&entry, &entry, nullptr, nullptr) == nullptr) return nullptr;
  return LinesOf(entry).FileAt(*number);
}

void DwarfFile::NoteSkeleton(Dwarf_Die split, Dwarf_Die skeleton) {
  const std::lock_guard lock(skeletons_mutex_);
  skeletons_[split.cu] = skeleton;
}

std::string_view DwarfFile::BytesOf(std::string_view section) {
  const std::lock_guard lock(mutex_);
  const std::optional<ElfFile::Section> found = file_.FindSection(section);
  return found ? ElfFile::ContentsOf(*found) : "";
}

DwarfFile::Handle::Owner BeginDwarf(const ElfFile& file) {
  errno = 0;
  Dwarf* const dwarf = dwarf_begin_elf(file.handle(), DWARF_C_READ, nullptr);
  if (dwarf == nullptr && errno == ENOMEM) OutOfMemory();
  ThrowWhenOutOfMemory(dwarf);
  return {dwarf, dwarf_end};
}

void ThrowWhenOutOfMemory(Dwarf* dwarf) {
  if (dwarf != nullptr) dwarf_new_oom_handler(dwarf, OutOfMemory);
}

}  // namespace pmukit::internal
