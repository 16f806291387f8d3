#include "pmukit/ibs/profile/name_pool.h"

#include <algorithm>
#include <utility>

#include "pmukit/common/text/plain_text.h"

namespace pmukit::ibs::internal {

using pmukit::internal::IsPlainAscii;
using pmukit::internal::PlainText;

const std::string* NamePool::Intern(std::string_view text) { return Intern(text, nullptr)->name; }

const Function* NamePool::Intern(std::string_view function, const std::string* binary) {
  const std::string plain = IsPlainAscii(function) ? "" : PlainText(function);
  if (!plain.empty()) function = plain;
  const Function& first = texts_.Intern(Text::Wanted{function, binary})->function;
  if (first.binary == binary || binary == nullptr) return &first;
  return other_functions_.Intern(Function{first.name, binary});
}

const Line* NamePool::Intern(const pmukit::internal::SourceLine& line) {
  if (line.file.empty() && line.number == 0) return nullptr;
  if (IsPlainAscii(line.file))
    return lines_.Intern(Line{{line.Text()}, line.file.size(), line.number});
  const pmukit::internal::SourceLine plain = {PlainText(line.file), line.number};
  return lines_.Intern(Line{{plain.Text()}, plain.file.size(), plain.number});
}

const MappedBinary* NamePool::Intern(MappedBinary binary, std::optional<CodeSegment> segment) {
  constexpr size_t kMostSegments = 16;
  const std::lock_guard lock(mutex_);
  const auto found = binaries_.find(binary);
  std::vector<CodeSegment>& segments = (found != binaries_.end() ? *found : binary).segments;
  const auto covers = [&](const CodeSegment& one) {
    return one.Has(segment->offset) && one.Has(segment->offset + segment->size - 1);
  };
  if (segment && segments.size() < kMostSegments && std::ranges::none_of(segments, covers)) {
    segments.push_back(*segment);
  }
  if (found != binaries_.end()) return &*found;
  binary.id = binary.module = binaries_.size() + 1;
  binary.path = binary.module_path = Intern(binary.binary.path);
  const bool has_build_id =
      binary.binary.kind == Binary::Kind::kFile && !binary.binary.build_id.empty();
  const MappedBinary*& of_path = by_path_[binary.path];
  const MappedBinary*& first = has_build_id ? by_build_id_[binary.binary.build_id] : of_path;
  // A capture that lacks build ids may have the same build.
  if (first == nullptr && of_path != nullptr && of_path->binary.build_id.empty()) first = of_path;
  if (first != nullptr)
    std::tie(binary.module, binary.module_path) = std::tie(first->module, first->module_path);
  const MappedBinary* const kept = &*binaries_.insert(std::move(binary)).first;
  if (first == nullptr) first = kept;
  if (of_path == nullptr || of_path->binary.build_id.empty()) of_path = kept;
  return kept;
}

Allocation* NamePool::AllocationAt(const Line* line) {
  const std::lock_guard lock(mutex_);
  return &allocations_.try_emplace(line, Allocation{line}).first->second;
}

uint32_t NamePool::IdOf(const EventKind& event) {
  const std::lock_guard lock(mutex_);
  return events_.try_emplace(event.key, events_.size()).first->second;
}

std::vector<const std::string*> NamePool::Texts() const {
  const std::vector<const Text*> texts = texts_.ById();
  return {texts.begin(), texts.end()};
}

const Site* NamePool::Moved(const NamedSite& site, uint64_t address) {
  if (address == site.address) return &site;
  return moved_sites_.Intern(Site{site.function, site.line, address});
}

}  // namespace pmukit::ibs::internal
