#include "pmukit/ibs/symbols/namer.h"

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/pipeline.h"

namespace pmukit::ibs::internal {
namespace {

using pmukit::internal::SourceLine;

// A user's own source, which expects one thread at a time.
class UsersNames final : public BinaryNames {
 public:
  UsersNames(SymbolSource& source, std::mutex& mutex, const Binary& binary)
      : source_(source), mutex_(mutex), binary_(binary) {}

  std::string FunctionAt(uint64_t offset) override {
    const std::lock_guard lock(mutex_);
    return source_.FunctionAt(binary_, offset);
  }

  SourceLine LineAt(uint64_t offset) override {
    const std::lock_guard lock(mutex_);
    std::string text = source_.LineAt(binary_, offset);
    const size_t colon = text.rfind(':');
    SourceLine line = {text.substr(0, colon)};
    if (absl::SimpleAtoi(text.substr(colon + 1), &line.number) && line.Text() == text) return line;
    return {std::move(text)};
  }

 private:
  SymbolSource& source_;
  std::mutex& mutex_;
  const Binary& binary_;
};

}  // namespace

std::shared_ptr<BinaryNames> Namer::Load(const MappedBinary* mapped) {
  if (mapped == nullptr || symbols_ == nullptr) return std::make_shared<BinaryNames>();
  if (BinaryLoader* const loader = symbols_->parallel_loader()) return loader->Load(mapped->binary);
  return std::make_shared<UsersNames>(*symbols_, user_code_, mapped->binary);
}

// In the order of their offsets, most places have the function of the one before.
void Namer::NameInOneBinary(std::span<Wanted> places) {
  constexpr size_t kAhead = 8;
  std::ranges::sort(places, {}, &Wanted::first);
  const MappedBinary* const mapped = places.front().second->place.binary;
  const std::string* const path = names_.Intern(PathOf(mapped));
  const std::string unnamed = path->substr(path->rfind('/') + 1) + "+0x";
  const std::lock_guard lock(binary_locks_[absl::HashOf(mapped) % binary_locks_.size()]);
  std::shared_ptr<BinaryNames> source;
  const Function* function = nullptr;
  for (size_t i = 0; i < places.size(); ++i) {
    if (i + kAhead < places.size()) __builtin_prefetch(&places[i + kAhead].second->function);
    const auto [offset, known] = places[i];
    if (known->function != nullptr) continue;
    if (!source) source = Load(mapped);
    std::string name = source->FunctionAt(offset);
    if (name.empty()) name = absl::StrCat(unnamed, absl::Hex(offset));
    if (function == nullptr || name != *function->name) function = names_.Intern(name, path);
    if (with_lines_) known->line = names_.Intern(source->LineAt(offset));
    known->function = function;
  }
}

const NamedSite* Namer::SiteOf(KnownPlace& known) {
  if (const NamedSite* const site = known.site.load(std::memory_order_acquire)) return site;
  const auto [mapped, offset] = known.place;
  NamedSite* const site = names_.Intern(
      NamedSite{{known.function, known.line != nullptr ? &known.line->text : nullptr, 0},
                offset - (mapped != nullptr ? mapped->base : 0),
                capture_});
  known.site.store(site, std::memory_order_release);
  return site;
}

absl::Status Namer::Name(std::span<KnownPlace* const> places, size_t jobs) {
  if (places.empty()) return absl::OkStatus();
  absl::flat_hash_map<const MappedBinary*, size_t> numbers;
  std::vector<std::vector<Wanted>> by_binary;
  for (KnownPlace* const known : places) {
    const auto [entry, is_new] = numbers.try_emplace(known->place.binary, by_binary.size());
    (is_new ? by_binary.emplace_back() : by_binary[entry->second])
        .emplace_back(known->place.offset, known);
  }
  // The longest tasks start first, so that the workers end together.
  std::ranges::sort(by_binary, std::greater(), &std::vector<Wanted>::size);
  // A user's source stays on the caller's thread, where more would only wait for it.
  const bool is_users = symbols_ != nullptr && symbols_->parallel_loader() == nullptr;
  return pmukit::internal::RunInParallel(is_users ? 1 : jobs, by_binary.size(),
                                         [&](size_t i) { NameInOneBinary(by_binary[i]); });
}

void Namer::EndCapture(const std::deque<KnownPlace>& places) {
  for (const KnownPlace& known : places) {
    NamedSite* const site = known.site.load(std::memory_order_relaxed);
    if (site == nullptr || site->capture != capture_ || site->first < known.first.moment) continue;
    site->first = known.first.moment;
    site->address = known.first.address;
  }
  ++capture_;
}

}  // namespace pmukit::ibs::internal
