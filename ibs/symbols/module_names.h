#ifndef PMUKIT_IBS_SYMBOLS_MODULE_NAMES_H_
#define PMUKIT_IBS_SYMBOLS_MODULE_NAMES_H_

#include <atomic>
#include <memory>
#include <string>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/binary/module.h"
#include "pmukit/ibs/data/module_data.h"
#include "pmukit/ibs/symbols/binary_loader.h"
#include "pmukit/ibs/symbols/warning_list.h"

namespace pmukit::ibs::internal {

// A module under one of its paths. It warns of what it lacks once an answer suffers from that.
class ModuleNames final : public BinaryNames {
  using Module = pmukit::internal::Module;

 public:
  ModuleNames(std::shared_ptr<Module> module, std::string shown_path, WarningList& warnings)
      : module_(std::move(module)), path_(std::move(shown_path)), warnings_(warnings) {
    WarnOfDamage();
  }

  pmukit::internal::FunctionSpan FunctionAt(uint64_t offset) override {
    pmukit::internal::FunctionSpan function = module_->FunctionAt(offset);
    const Module::Symbols symbols = module_->symbols();
    if (function.name.empty() && symbols != Module::Symbols::kAll && !met_unnamed_.exchange(true)) {
      warnings_.Add(symbols == Module::Symbols::kNone
                        ? absl::StrCat("no symbols for ", path_, ": it is stripped or damaged")
                        : path_ +
                              " is partly stripped, so some functions are shown by their offset; "
                              "install its debug symbols");
    }
    return function;
  }

  pmukit::internal::SourceLine LineAt(uint64_t offset) override {
    pmukit::internal::SourceLine line = module_->LineAt(offset);
    if (!read_dwarf_.exchange(true)) WarnOfDamage();
    return line;
  }

  std::vector<pmukit::internal::InlinedCall> InlinedAt(uint64_t offset) override {
    std::vector<pmukit::internal::InlinedCall> calls = module_->InlinedAt(offset);
    if (!read_dwarf_.exchange(true)) WarnOfDamage();
    return calls;
  }

  pmukit::internal::Listing ListingAt(uint64_t offset) override {
    pmukit::internal::Listing listing = module_->ListingAt(offset);
    if (!read_dwarf_.exchange(true)) WarnOfDamage();
    return listing;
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

 private:
  void WarnOfDamage() {
    if (const absl::Status status = module_->status(); !status.ok()) {
      warnings_.Add(
          absl::StrCat("some names or lines of ", path_, " are missing: ", status.message()));
    }
  }

  const std::shared_ptr<Module> module_;
  const std::string path_;
  WarningList& warnings_;
  std::atomic<bool> met_unnamed_ = false;
  std::atomic<bool> read_dwarf_ = false;
  ModuleData data_{
      *module_, [this](const absl::Status& cause) {
        warnings_.Add(absl::StrCat("some types of ", path_, " are missing: ", cause.message()));
      }};
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_SYMBOLS_MODULE_NAMES_H_
