#include "pmukit/ibs/stream/data_finder.h"

#include <algorithm>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "pmukit/ibs/stream/lack_notes.h"
#include "pmukit/ibs/stream/wait_finder.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::Global;
using pmukit::internal::Image;
using pmukit::internal::MemberPath;
using pmukit::internal::Use;
using Storage = Access::Storage;

constexpr size_t kMostBinariesHeld = 256;
constexpr size_t kMostMembersHeld = 1 << 16;
// Further into a type, each element of an array would be a site of its own, to no purpose.
constexpr uint64_t kFarthestExactElement = 4096;
constexpr uint64_t kKernelStart = uint64_t{1} << 63;

bool IsFile(const Mapping& mapping) { return mapping.binary->binary.kind == Binary::Kind::kFile; }

// The code of the binary whose image may hold `address`. Only that tells where an image lies, since
// its data may be unmapped in the capture, or anonymous, or share a page of the file.
const Mapping* CodeNear(const Mappings& mappings, uint64_t address) {
  constexpr int kMostSteps = 6;
  const Mapping* const own = mappings.Find(address);
  const Mapping* one = mappings.FindAtOrBelow(address);
  if (own != nullptr && !IsFile(*own)) one = mappings.Find(own->first - 1);
  if (one == nullptr || !IsFile(*one)) return nullptr;
  const std::string& path = one->binary->binary.path;
  const auto is_of_file = [&](const Mapping* other) {
    return other != nullptr && other->binary->binary.path == path;
  };
  for (int i = 0; i < kMostSteps && is_of_file(one); ++i) {
    if (one->executable) return one;
    one = mappings.FindAtOrBelow(one->first - 1);
  }
  one = own;
  for (int i = 0; i < kMostSteps && is_of_file(one); ++i) {
    if (one->executable) return one;
    one = mappings.FindAbove(one->last);
  }
  return nullptr;
}

// Whether the sample is of something else than the instruction's operand.
bool Contradicts(const SampledAccess& sampled, const Access& access) {
  using enum SampledAccess::Kind;
  if (!access.loads && !access.stores) return false;
  return (sampled.kind == kLoad && !access.loads) || (sampled.kind == kStore && !access.stores) ||
         (!access.repeats && access.use.bytes != 0 && sampled.bytes >= 2 * access.use.bytes);
}

}  // namespace

DataFinder::Code& DataFinder::CodeAt(uint32_t number, const Place& place,
                                     const SampledAccess& sampled) {
  const size_t index = (3 * size_t{number}) + (sampled.is_passed      ? 2
                                               : sampled.has_stray_ip ? 1
                                                                      : 0);
  if (index >= codes_.size()) codes_.resize(index + 1);
  if (codes_[index] == nullptr) {
    codes_[index] =
        CodeOf(place, sampled.is_passed      ? DataOf(place.binary).PassedAt(place.offset)
                      : sampled.has_stray_ip ? Access{Attribution::kNotInferred}
                                             : DataOf(place.binary).AccessAt(place.offset));
  }
  return *codes_[index];
}

const DataSite* DataFinder::Find(uint32_t number, const Place& place, const Mappings& mappings,
                                 const SampledAccess& sampled) {
  if (sampled.kind == SampledAccess::Kind::kNone) return no_access_;
  Code& code = CodeAt(number, place, sampled);
  if (sampled.address != 0 && !code.region.Has(mappings, sampled.address)) {
    code.region = RegionAt(mappings, sampled.address);
  }
  return SiteOf(place, code, sampled);
}

const DataSite* DataFinder::Find(uint32_t number, const Place& place, const Region& region,
                                 const SampledAccess& sampled) {
  Code& code = CodeAt(number, place, sampled);
  code.region = region;
  return SiteOf(place, code, sampled);
}

const DataSite* DataFinder::SiteOf(const Place& place, Code& code, const SampledAccess& sampled) {
  DataSite site = ByInstruction(code, sampled);
  if (sampled.address != 0) {
    const Region& region = code.region;
    // The capture does not tell a thread's stack, nor its own data, from other anonymous memory.
    const bool code_knows_better = region.name == nullptr || site.mapping == thread_local_ ||
                                   (site.mapping == stack_ && region.name == anonymous_);
    if (!code_knows_better) {
      // A pointer that was thought to lead to a variable has been changed.
      if (site.variable != nullptr && site.mapping != region.name && region.name != heap_) {
        site = {.attribution = Attribution::kNotInferred};
      }
      if (site.mapping != region.name && site.attribution == Attribution::kSpill) {
        site.attribution = Attribution::kNotInferred;
      }
      if (site.mapping != region.name && site.variable != nullptr) {
        site.variable = site.array = nullptr;
      }
      site.mapping = region.name;
    }
    if (region.image != nullptr) {
      const uint64_t address = sampled.address - region.bias;
      const Variable& variable = VariableAt(place, code, address);
      const DataSite whole = InVariable(code, address - variable.start, sampled);
      // A buffer of bytes may hold objects, of which only the code knows.
      const bool is_typed_better = site.type != nullptr && site.type->has_members() &&
                                   (whole.type == nullptr || !whole.type->has_members());
      if (!is_typed_better && (whole.type != nullptr || site.type == nullptr)) {
        site = whole;
        if (site.attribution == Attribution::kNoDebugInfo) site.lack = code.site.lack;
      }
      site.variable = whole.variable;
      site.mapping = region.name;
    }
  }
  if (code.last_site == nullptr || *code.last_site != site)
    code.last_site = namer_.names().Intern(site);
  return code.last_site;
}

BinaryData& DataFinder::DataOf(const MappedBinary* binary) {
  if (binaries_.size() > kMostBinariesHeld) binaries_.clear();
  std::shared_ptr<BinaryData>& data = binaries_[binary];
  if (data == nullptr) data = internal::DataOf(binary, namer_.symbols());
  return *data;
}

DataSite DataFinder::WithMember(DataSite site, const MemberPath& member, uint16_t bytes) {
  site.member = Intern(member.text);
  site.offset = member.offset;
  site.is_indexed = member.is_indexed;
  site.spread = member.spread;
  site.bytes = bytes;
  return site;
}

std::unique_ptr<DataFinder::Code> DataFinder::CodeOf(const Place& place, Access access) {
  DataSite site = {
      .variable = Intern(access.variable), .attribution = access.attribution, .lack = access.lack};
  site.mapping = access.storage == Storage::kStack    ? stack_
                 : access.storage == Storage::kThread ? thread_local_
                 : access.storage == Storage::kImage  ? Intern(PathOf(place.binary))
                                                      : nullptr;
  if (access.type != nullptr) {
    site.type = namer_.names().Intern(*std::exchange(access.type, nullptr));
    site.type_name = Intern(site.type->name);
    site.array = Intern(std::exchange(access.array, {}));
    site = WithMember(site, std::exchange(access.member, {}), access.use.bytes);
  }
  return std::make_unique<Code>(Code{std::move(access), site});
}

DataSite DataFinder::ByInstruction(const Code& code, const SampledAccess& sampled) const {
  const Access& access = code.access;
  if (Contradicts(sampled, access)) {
    return access.uses_stack
               ? DataSite{.mapping = stack_, .attribution = Attribution::kStackOperation}
               : DataSite{.attribution = Attribution::kNotInferred};
  }
  // The sample was not precise, and belongs to an instruction nearby.
  if (access.attribution == Attribution::kNoAccess &&
      (sampled.kind != SampledAccess::Kind::kUnknown || sampled.address != 0)) {
    return {.attribution = Attribution::kNotInferred};
  }
  return code.site;
}

const std::string* DataFinder::NameOf(const Mapping& mapping) {
  const std::string*& name = mapping_names_[mapping.binary];
  if (name == nullptr) {
    const Binary& binary = mapping.binary->binary;
    const std::string_view path = binary.path;
    name = binary.kind == Binary::Kind::kJit || path.empty() || path == "//anon" ? anonymous_
           : path.starts_with("[stack")                                          ? stack_
                                                                                 : Intern(path);
  }
  return name;
}

DataFinder::Region DataFinder::RegionAt(const Mappings& mappings, uint64_t address) {
  if (address >= kKernelStart) return {mappings.version(), kKernelStart, UINT64_MAX, kernel_};
  Region region = {mappings.version(), 0, kKernelStart - 1};
  const Mapping* const below = mappings.FindAtOrBelow(address);
  if (below != nullptr && address <= below->last) {
    region = {mappings.version(), below->first, std::min(below->last, region.last), NameOf(*below)};
  } else {
    if (below != nullptr) region.first = below->last + 1;
    if (const Mapping* const above = mappings.FindAbove(address)) {
      region.last = std::min(region.last, above->first - 1);
    }
  }
  const Mapping* const code = CodeNear(mappings, address);
  if (code == nullptr) return region;
  const Image image = DataOf(code->binary).image();
  const uint64_t bias = code->bias - image.code_bias;
  const uint64_t start = image.start + bias;
  const uint64_t end = image.end + bias;
  if (start >= end) return region;
  if (address < start) {
    region.last = std::min(region.last, start - 1);
  } else if (address >= end) {
    region.first = std::max(region.first, end);
  } else {
    region = {region.version,
              std::max(region.first, start),
              std::min(region.last, end - 1),
              NameOf(*code),
              code->binary,
              bias};
  }
  return region;
}

const DataFinder::Variable& DataFinder::VariableAt(const Place& place, Code& code,
                                                   uint64_t address) {
  Variable& variable = code.variable;
  const MappedBinary* const image = code.region.image;
  if (variable.image == image && address - variable.start < variable.size) return variable;
  const Global global = DataOf(image).GlobalAt(
      address, image == place.binary ? std::optional(place.offset) : std::nullopt);
  variable = {image,
              global.start,
              global.size,
              {.variable = Intern(global.name), .attribution = global.attribution}};
  if (global.type != nullptr) {
    variable.is_array = global.type->kind == DataType::Kind::kArray;
    if (IsArray(*global.type)) variable.site.array = variable.site.variable;
    variable.site.type = namer_.names().Intern(ElementOf(*global.type));
    variable.site.type_name = Intern(variable.site.type->name);
  }
  return variable;
}

DataSite DataFinder::InVariable(const Code& code, uint64_t offset, const SampledAccess& sampled) {
  DataSite site = code.variable.site;
  if (site.type == nullptr) return site;
  if (code.variable.is_array && site.type->size != 0) offset %= site.type->size;
  Use use = Contradicts(sampled, code.access) ? Use() : code.access.use;
  if (use.bytes == 0 ||
      (sampled.bytes != 0 && (sampled.bytes < use.bytes || code.access.repeats))) {
    use = {sampled.bytes};
  }
  if (members_.size() > kMostMembersHeld) members_.clear();
  const auto [entry, is_new] = members_.try_emplace({&code, site.type, offset, use.bytes});
  if (is_new) {
    const auto at = static_cast<int64_t>(offset);
    MemberPath member = FindMember(*site.type, {.offset = at, .use = use});
    if (member.fit == MemberPath::Fit::kNone) member = FindMember(*site.type, {.offset = at});
    if (member.fit == MemberPath::Fit::kNone) member = {.offset = offset, .first_offset = offset};
    if (offset > kFarthestExactElement && member.first_offset != member.offset) {
      member.offset = member.first_offset;
      member.is_indexed = true;
    }
    entry->second = WithMember(site, member, use.bytes);
  }
  DataSite found = entry->second;
  found.variable = site.variable;
  found.array = site.array;
  return found;
}

void NoteGaps(const GapCounts& counts, bool filters_types, SymbolSource* symbols,
              pmukit::internal::Diagnostics& diagnostics) {
  using pmukit::internal::Diagnostic;
  for (const auto& [where, count] : counts.without_debug_info) {
    const auto [binary, lack] = where;
    // Even a program that was built with -g has a few, in its start-up code and its libraries'
    // globals.
    if (binary == nullptr || binary->binary.kind != Binary::Kind::kFile ||
        100 * count < counts.accesses || IsLogger(binary))
      continue;
    if (symbols != nullptr && symbols->is_concurrent() && !symbols->Load(*binary)->is_sound())
      continue;
    diagnostics.Add(NoteOf(lack, *binary->path, count));
  }
  if (!filters_types || counts.typed == counts.accesses) return;
  diagnostics.Add(Diagnostic::Note(absl::StrCat(
      counts.accesses - counts.typed, " of ", counts.accesses,
      " accesses have no type, and so fail --type; without it, --by type gives the reasons")));
}

}  // namespace pmukit::ibs::internal
