#ifndef PMUKIT_IBS_SYMBOLS_MODULE_NAMES_H_
#define PMUKIT_IBS_SYMBOLS_MODULE_NAMES_H_

#include <atomic>
#include <memory>
#include <set>
#include <string>
#include <utility>

#include "pmukit/common/access/module_data.h"
#include "pmukit/common/binary/module.h"
#include "pmukit/common/io/user_access.h"
#include "pmukit/ibs/profile/binary.h"
#include "pmukit/ibs/symbols/binary_names.h"
#include "pmukit/ibs/symbols/name_warnings.h"

namespace pmukit::ibs::internal {

// A module under one of its paths. It warns of what it lacks once an answer suffers from that.
class ModuleNames final : public BinaryNames {
  using Module = pmukit::internal::Module;

 public:
  // It was read from `path`, which is a copy unless it is `own_path`.
  ModuleNames(std::shared_ptr<Module> module, MappedBinary mapped, std::string path,
              std::string own_path, NameWarnings& warnings)
      : module_(std::move(module)),
        mapped_(std::move(mapped)),
        path_(std::move(path)),
        own_path_(std::move(own_path)),
        warnings_(warnings) {
    WarnOfDamage(module_->status());
  }

  pmukit::internal::FunctionSpan FunctionAt(uint64_t offset) override {
    pmukit::internal::FunctionSpan function = module_->FunctionAt(offset);
    const Module::Symbols symbols = module_->symbols();
    if (function.name.empty() && symbols != Module::Symbols::kAll && !met_unnamed_.exchange(true)) {
      warnings_.Add(mapped_, symbols == Module::Symbols::kNone ? NameFault::kStripped
                                                               : NameFault::kPartlyStripped);
    }
    return function;
  }

  std::pair<uint64_t, uint64_t> ExtentAt(uint64_t offset) override {
    return module_->ExtentAt(offset);
  }
  bool MayHaveLines(uint64_t first, uint64_t last) override {
    return module_->MayHaveLines(first, last);
  }
  void ReadAhead(std::span<const uint64_t> offsets, bool with_inlined) override {
    module_->ReadAhead(offsets, with_inlined);
  }
  pmukit::internal::SourceLine LineAt(uint64_t offset) override {
    return Checked(module_->LineAt(offset));
  }
  std::vector<pmukit::internal::InlinedCall> InlinedAt(uint64_t offset) override {
    return Checked(module_->InlinedAt(offset));
  }
  pmukit::internal::Listing ListingAt(uint64_t offset) override {
    return Checked(module_->ListingAt(offset));
  }
  std::optional<pmukit::internal::DirectCall> CallBefore(uint64_t offset) override {
    return module_->CallBefore(offset);
  }
  std::vector<std::string> AliasesAt(uint64_t offset) override {
    return module_->AliasesAt(offset);
  }
  bool Calls(uint64_t offset, std::span<const std::string> callee) override {
    return module_->Calls(offset, callee);
  }
  std::optional<pmukit::internal::UnwindRule> UnwindRuleAt(uint64_t offset) override {
    return module_->UnwindRuleAt(offset);
  }
  BinaryData* data() override { return &data_; }
  bool is_sound() const override { return !met_damage_; }

  // A copy in perf's cache belongs to whoever recorded, so it is the original's owner who counts.
  Provenance provenance() override {
    Provenance found = {path_, module_->owners(), module_->build_id()};
    auto original = pmukit::internal::Reach(own_path_);
    found.owners.merge(original.ok() ? std::move(original->owners)
                                     : std::set{pmukit::internal::kAnyUser});
    return found;
  }

 private:
  void WarnOfDamage(const absl::Status& cause) {
    if (cause.ok()) return;
    met_damage_ = true;
    warnings_.Add(mapped_,
                  absl::IsNotFound(cause) ? NameFault::kDebugPartMissing : NameFault::kDamaged,
                  std::string(cause.message()));
  }

  // DWARF is read piece by piece, so any answer may be the first to meet damage.
  template <typename Answer>
  Answer Checked(Answer answer) {
    WarnOfDamage(module_->status());
    return answer;
  }

  const std::shared_ptr<Module> module_;
  const MappedBinary mapped_;
  const std::string path_;
  const std::string own_path_;
  NameWarnings& warnings_;
  std::atomic<bool> met_unnamed_ = false;
  std::atomic<bool> met_damage_ = false;
  pmukit::internal::ModuleData data_{*module_,
                                     [this](const absl::Status& cause) { WarnOfDamage(cause); }};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_MODULE_NAMES_H_
