#include "pmukit/ibs/perfdata/header_builder.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "pmukit/ibs/perfdata/format.h"
#include "pmukit/ibs/perfdata/topology.h"

namespace pmukit::ibs::perfdata::internal {
namespace {

static_assert(std::endian::native == std::endian::little, "perf_event_attr is copied as it is");

constexpr size_t kMostEvents = 1 << 14;
constexpr size_t kMostIds = 1 << 21;
constexpr size_t kMostPmuEntries = 1 << 16;
constexpr size_t kLongestText = 4096;

std::string Text(Cursor& section) {
  return std::string(section.SizedText().substr(0, kLongestText));
}

std::string Header::* TextFeature(uint64_t feature) {
  switch (feature) {
    case kHostnameFeature:
      return &Header::hostname;
    case kKernelReleaseFeature:
      return &Header::kernel_release;
    case kPerfVersionFeature:
      return &Header::perf_version;
    case kArchitectureFeature:
      return &Header::architecture;
    case kCpuDescriptionFeature:
      return &Header::cpu_description;
    case kCpuIdFeature:
      return &Header::cpu_id;
    default:
      return nullptr;
  }
}

// Reads the length of a list. One that is too long fails the cursor.
uint32_t Count(Cursor& section, size_t most) {
  const uint32_t count = section.U32();
  if (count > most) section.Fail();
  return section.ok() ? count : 0;
}

}  // namespace

absl::Status HeaderBuilder::AddEvent(Cursor& bytes, uint64_t offset) {
  if (header_.events.size() == kMostEvents) {
    return diagnostics_.Error(offset, absl::StrCat("more than ", kMostEvents, " events"));
  }
  Cursor start = bytes;
  start.U32();
  const uint32_t stated_size = start.U32();
  const std::string_view stored = bytes.Take(stated_size == 0 ? PERF_ATTR_SIZE_VER0 : stated_size);
  if (stored.size() < PERF_ATTR_SIZE_VER0) {
    return diagnostics_.Error(
        offset, absl::StrCat("an event's attributes cannot be ", stated_size, " bytes long here"));
  }
  perf_event_attr attr = {};
  std::memcpy(&attr, stored.data(), std::min(stored.size(), sizeof attr));
  header_.events.push_back({header_.events.size(), attr, "", SampleLayout(attr)});
  AddId(0, header_.events.front());
  return absl::OkStatus();
}

absl::Status HeaderBuilder::AddIds(std::string_view ids, uint64_t offset) {
  id_count_ += ids.size() / 8;
  if (id_count_ > kMostIds) {
    return diagnostics_.Error(offset, absl::StrCat("more than ", kMostIds, " event ids"));
  }
  Event& event = header_.events.back();
  constexpr uint64_t kGroupWithIds = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
  const bool in_read_group = event.layout.Has(SampleField::kRead) &&
                             (event.attr.read_format & kGroupWithIds) == kGroupWithIds;
  for (Cursor list(ids); list.rest().size() >= 8;) {
    const uint64_t id = list.U64();
    AddId(id, event);
    if (in_read_group) event.group_ids.push_back(id);
  }
  return absl::OkStatus();
}

void HeaderBuilder::AddId(uint64_t id, const Event& event) {
  if (events_by_id_.try_emplace(id, &event).second) {
    recent_ids_[id % recent_ids_.size()] = {id, &event};
  }
}

const Event* HeaderBuilder::FindAnyEvent(uint64_t id) const {
  const auto found = events_by_id_.find(id);
  return found == events_by_id_.end() ? nullptr : found->second;
}

void HeaderBuilder::AddFeature(uint64_t feature, std::string_view bytes, uint64_t offset) {
  Cursor section(bytes);
  if (std::string Header::* const member = TextFeature(feature)) header_.*member = Text(section);
  if (feature == kBuildIdFeature) ReadBuildIds(section);
  if (feature == kEventDescriptionFeature) ReadEventNames(section);
  if (feature == kPmuMappingsFeature) ReadPmuNames(section);
  if (feature == kPmuCapsFeature) ReadPmuCaps(section);
  if (feature == kNumaTopologyFeature) header_.node_of_cpu = ReadNodes(section);
  if (feature == kCacheFeature) header_.ccx_of_cpu = ReadCcxs(section, header_.l2_cache_bytes);
  if (feature == kCompressedFeature) header_.compressed = true;
  if (!section.ok()) diagnostics_.Warn(offset, "a header feature is damaged, and is left out");
}

void HeaderBuilder::ApplyEventUpdate(std::string_view body) {
  constexpr uint64_t kNameUpdate = 2;
  Cursor update(body);
  const uint64_t kind = update.U64();
  const Event* const event = FindEvent(update.U64());
  if (!update.ok() || kind != kNameUpdate || event == nullptr) return;
  header_.events[event->index].name = update.Text(update.rest().size()).substr(0, kLongestText);
}

// Each entry is a record: a pid, an id padded to 24 bytes, and a path.
void HeaderBuilder::ReadBuildIds(Cursor& section) {
  constexpr uint32_t kHasSize = 1 << 15;
  constexpr size_t kLongestId = 20;
  const std::string stray_zeros(36, '\0');
  while (section.ok() && !section.rest().empty()) {
    // perf 6.12.0 writes these after each entry. No entry starts so, since it has a size.
    if (section.rest().starts_with(stray_zeros)) {
      section.Take(stray_zeros.size());
      continue;
    }
    section.U32();
    const uint32_t misc_and_size = section.U32();
    Cursor entry(section.Take((misc_and_size >> 16) - uint64_t{kRecordHeaderSize}));
    entry.U32();
    const std::string_view id = entry.Take(kLongestId + 4);
    const std::string_view path = entry.Text(entry.rest().size());
    if (!entry.ok()) return section.Fail();
    const uint32_t mode = misc_and_size & PERF_RECORD_MISC_CPUMODE_MASK;
    if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER) continue;
    const size_t size =
        (misc_and_size & kHasSize) != 0 ? static_cast<uint8_t>(id[kLongestId]) : kLongestId;
    const std::string hex = absl::BytesToHexString(id.substr(0, size));
    std::string& listed = header_.build_ids.try_emplace(std::string(path), hex).first->second;
    // Two containers may have other builds at one path, and nothing tells which id is whose.
    if (listed != hex) listed.clear();
  }
}

void HeaderBuilder::ReadEventNames(Cursor& section) {
  std::vector<std::string> names(Count(section, kMostEvents));
  const uint32_t attr_size = section.U32();
  for (std::string& name : names) {
    section.Take(attr_size);
    const uint64_t id_count = section.U32();
    name = Text(section);
    section.Take(8 * id_count);
  }
  if (!section.ok()) return;
  for (size_t i = 0; i < std::min(names.size(), header_.events.size()); ++i) {
    header_.events[i].name = std::move(names[i]);
  }
}

void HeaderBuilder::ReadPmuNames(Cursor& section) {
  std::map<uint32_t, std::string> names;
  for (uint32_t left = Count(section, kMostPmuEntries); left > 0 && section.ok(); --left) {
    const uint32_t type = section.U32();
    names[type] = Text(section);
  }
  if (section.ok()) header_.pmu_names = std::move(names);
}

void HeaderBuilder::ReadPmuCaps(Cursor& section) {
  decltype(Header::pmu_caps) by_pmu;
  size_t room = kMostPmuEntries;
  for (uint32_t pmus = Count(section, kMostPmuEntries); pmus > 0 && section.ok(); --pmus) {
    std::map<std::string, std::string> caps;
    for (uint32_t left = Count(section, room); left > 0 && section.ok(); --left, --room) {
      const std::string name = Text(section);
      caps[name] = Text(section);
    }
    by_pmu[Text(section)] = std::move(caps);
  }
  if (section.ok()) header_.pmu_caps = std::move(by_pmu);
}

}  // namespace pmukit::ibs::perfdata::internal
