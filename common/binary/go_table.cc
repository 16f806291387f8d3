#include "pmukit/common/binary/go_table.h"

#include <algorithm>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "pmukit/common/base/endian.h"

namespace pmukit::internal {
namespace {

struct Form {
  uint32_t magic;
  int version;
};
constexpr Form kForms[] = {{.magic = 0xfffffffa, .version = 16},
                           {.magic = 0xfffffff0, .version = 18},
                           {.magic = 0xfffffff1, .version = 20}};

// The words of 32 bits that follow a function's start.
enum Field : uint8_t { kName = 0, kFiles = 4, kLines, kTableCount, kUnit };
constexpr uint32_t kTableOfInlining = 2;
constexpr uint32_t kDataOfInlining = 3;
constexpr size_t kDeepestInlining = 1000;

std::string_view From(std::string_view bytes, uint64_t offset) {
  return bytes.substr(std::min<uint64_t>(offset, bytes.size()));
}

// It is 0 past the end.
template <typename Number>
Number NumberIn(std::string_view bytes, uint64_t index) {
  return index < bytes.size() / sizeof(Number) ? LoadLittle<Number>(&bytes[index * sizeof(Number)])
                                               : 0;
}

// A zero follows it, unless it is empty.
std::string_view TextIn(std::string_view texts, uint64_t offset) {
  const std::string_view rest = From(texts, offset);
  const size_t end = rest.find('\0');
  return rest.substr(0, end != std::string_view::npos ? end : 0);
}

uint32_t TakeVarint(std::string_view& bytes) {
  uint32_t value = 0;
  for (int shift = 0; shift < 32 && !bytes.empty(); shift += 7) {
    const auto byte = static_cast<uint8_t>(bytes.front());
    bytes.remove_prefix(1);
    value |= (byte & 0x7fU) << shift;
    if (byte < 0x80) break;
  }
  return value;
}

// What the loader writes into a position-independent program, by address.
absl::flat_hash_map<uint64_t, uint64_t> RelocatedWords(
    const std::vector<ElfFile::Section>& sections) {
  absl::flat_hash_map<uint64_t, uint64_t> words;
  for (const ElfFile::Section& section : sections) {
    Elf_Data* const data =
        section.header.sh_type == SHT_RELA ? elf_getdata(section.handle, nullptr) : nullptr;
    GElf_Rela relocation;
    for (int i = 0; gelf_getrela(data, i, &relocation) != nullptr; ++i) {
      if (GELF_R_SYM(relocation.r_info) == 0) words[relocation.r_offset] = relocation.r_addend;
    }
  }
  return words;
}

}  // namespace

GoTable::GoTable(const ElfFile& file) : file_(file) {
  const std::vector<ElfFile::Section> sections = file.Sections();
  const bool is_go = std::ranges::count(sections, ".go.buildinfo", &ElfFile::Section::name) != 0;
  for (const ElfFile::Section& section : sections) {
    // Another linker than Go's merges the table into this section.
    const bool may_hold_it = is_go && section.name == ".data.rel.ro";
    if (!section.name.ends_with(".gopclntab") && !may_hold_it) continue;
    const std::string_view bytes = ElfFile::ContentsOf(section);
    for (size_t at = 0; at < (may_hold_it ? bytes.size() : 1); at += 8) {
      if (!ReadHeader(From(bytes, at))) continue;
      if (version_ >= 18) ReadModuleRecord(section.header.sh_addr + at);
      if (version_ >= 18 && code_start_ == 0) count_ = 0;
      return;
    }
  }
}

bool GoTable::ReadHeader(std::string_view table) {
  const Form* const form = std::ranges::find(kForms, NumberIn<uint32_t>(table, 0), &Form::magic);
  if (form == std::end(kForms) || NumberIn<uint16_t>(table, 2) != 0 ||
      NumberIn<uint8_t>(table, 7) != 8) {
    return false;
  }
  version_ = form->version;
  quantum_ = NumberIn<uint8_t>(table, 6);
  code_start_ = version_ >= 18 ? NumberIn<uint64_t>(table, 3) : 0;
  size_t word = version_ >= 18 ? 4 : 3;
  for (std::string_view* const part : {&names_, &units_, &files_, &values_, &functions_}) {
    *part = From(table, NumberIn<uint64_t>(table, word++));
  }
  const uint64_t count = NumberIn<uint64_t>(table, 1);
  count_ = count < functions_.size() / (version_ >= 18 ? 8 : 16) ? count : 0;
  return count_ != 0;
}

// The record starts with the table's address and that of its names.
void GoTable::ReadModuleRecord(uint64_t table_address) {
  constexpr uint64_t kWordOfCode = 22;
  const uint64_t word_of_types = version_ >= 20 ? 37 : 35;
  const uint64_t word_of_data = word_of_types + 3;
  const std::vector<ElfFile::Section> sections = file_.Sections();
  const absl::flat_hash_map<uint64_t, uint64_t> relocated = RelocatedWords(sections);
  const auto word_at = [&](uint64_t address) {
    const auto found = relocated.find(address);
    return found != relocated.end() ? found->second : NumberIn<uint64_t>(BytesAt(address), 0);
  };
  const uint64_t names_address = table_address + NumberIn<uint64_t>(BytesAt(table_address), 4);
  for (const auto& [name, header, handle] : sections) {
    if (name != ".noptrdata" && name != ".go.module") continue;
    for (uint64_t at = 0; at < std::min<uint64_t>(header.sh_size, file_.bytes().size()); at += 8) {
      const uint64_t record = header.sh_addr + at;
      if (word_at(record) != table_address || word_at(record + 8) != names_address) continue;
      code_start_ = word_at(record + (8 * kWordOfCode));
      types_start_ = word_at(record + (8 * word_of_types));
      function_data_ = BytesAt(word_at(record + (8 * word_of_data)));
      return;
    }
  }
}

std::string_view GoTable::BytesAt(uint64_t address) const {
  return From(file_.bytes(), file_.OffsetOf(address).value_or(UINT64_MAX));
}

uint64_t GoTable::StartOf(uint64_t number) const {
  return version_ >= 18 ? code_start_ + NumberIn<uint32_t>(functions_, 2 * number)
                        : NumberIn<uint64_t>(functions_, 2 * number);
}

GoTable::Function GoTable::FunctionOf(uint64_t number) const {
  const uint64_t fields = version_ >= 18
                              ? uint64_t{NumberIn<uint32_t>(functions_, (2 * number) + 1)} + 4
                              : NumberIn<uint64_t>(functions_, (2 * number) + 1) + 8;
  return {StartOf(number), From(functions_, fields)};
}

std::optional<GoTable::Function> GoTable::FunctionAt(uint64_t address) const {
  if (count_ == 0 || address < StartOf(0) || address >= StartOf(count_)) return std::nullopt;
  uint64_t first = 0;
  for (uint64_t end = count_; end - first > 1;) {
    const uint64_t middle = first + ((end - first) / 2);
    (StartOf(middle) <= address ? first : end) = middle;
  }
  return FunctionOf(first);
}

std::string_view GoTable::NameAt(uint64_t address) const {
  const std::optional<Function> function = FunctionAt(address);
  return function ? TextIn(names_, NumberIn<uint32_t>(function->fields, kName)) : "";
}

void GoTable::AddFunctions(std::vector<SymbolTable::Symbol>& symbols) const {
  const std::string_view names = names_.substr(0, names_.rfind('\0') + 1);
  for (uint64_t number = 0; number < count_; ++number) {
    const Function function = FunctionOf(number);
    const uint32_t name = NumberIn<uint32_t>(function.fields, kName);
    const uint64_t size = StartOf(number + 1) - function.start;
    if (name < names.size() && size - 1 < UINT32_MAX) {
      symbols.push_back(
          {.start = function.start, .name = &names[name], .size = static_cast<uint32_t>(size)});
    }
  }
}

// A table is pairs of numbers: how the value changes, with its sign in the lowest bit, and for how
// much code it then holds.
int64_t GoTable::ValueAt(const Function& function, uint32_t table, uint64_t address) const {
  std::string_view bytes = table != 0 ? From(values_, table) : "";
  int64_t value = -1;
  for (uint64_t end = function.start; !bytes.empty();) {
    const uint32_t change = TakeVarint(bytes);
    if (change == 0 && end != function.start) break;
    value += (change & 1) != 0 ? ~int64_t{change >> 1} : change >> 1;
    end += quantum_ * TakeVarint(bytes);
    if (address < end) return value;
  }
  return -1;
}

SourceLine GoTable::LineAt(const Function& function, uint64_t address) const {
  const int64_t file = ValueAt(function, NumberIn<uint32_t>(function.fields, kFiles), address);
  const int64_t line = ValueAt(function, NumberIn<uint32_t>(function.fields, kLines), address);
  if (file < 0 || line <= 0) return {};
  const std::string_view path =
      TextIn(files_, NumberIn<uint32_t>(units_, NumberIn<uint32_t>(function.fields, kUnit) + file));
  return path.empty() ? SourceLine() : SourceLine{std::string(path), static_cast<uint32_t>(line)};
}

SourceLine GoTable::LineAt(uint64_t address) const {
  const std::optional<Function> function = FunctionAt(address);
  return function ? LineAt(*function, address) : SourceLine();
}

// An inlined call has its name, and an instruction of its caller that stands for the call.
std::vector<InlinedCall> GoTable::InlinedAt(uint64_t address) const {
  const std::optional<Function> function = FunctionAt(address);
  if (!function || function_data_.empty()) return {};
  const std::string_view fields = function->fields;
  const bool is_new = version_ >= 20;
  const uint64_t tables = kUnit + (is_new ? 3 : 2);
  const uint32_t table_count = NumberIn<uint32_t>(fields, kTableCount);
  const uint8_t data_count = NumberIn<uint8_t>(fields, (4 * tables) - 1);
  if (table_count <= kTableOfInlining || data_count <= kDataOfInlining) return {};
  const uint32_t table = NumberIn<uint32_t>(fields, tables + kTableOfInlining);
  const std::string_view tree =
      From(function_data_, NumberIn<uint32_t>(fields, tables + table_count + kDataOfInlining));
  std::vector<InlinedCall> calls;
  for (int64_t index = ValueAt(*function, table, address);
       index >= 0 && calls.size() < kDeepestInlining;) {
    const uint64_t name = is_new ? (4 * index) + 1 : (5 * index) + 3;
    if (4 * (name + 2) > tree.size()) return {};
    const uint64_t caller = function->start + NumberIn<uint32_t>(tree, name + 1);
    calls.push_back(
        {std::string(TextIn(names_, NumberIn<uint32_t>(tree, name))), LineAt(*function, caller)});
    const int64_t outer = ValueAt(*function, table, caller);
    if (outer >= index) return {};  // Callers come first.
    index = outer;
  }
  return calls;
}

}  // namespace pmukit::internal
