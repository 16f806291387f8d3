#include "pmukit/ibs/symbols/file_symbols.h"

#include <filesystem>
#include <mutex>
#include <new>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/load_cache.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/binary/module.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/symbols/binary_loader.h"
#include "pmukit/ibs/symbols/file_search.h"
#include "pmukit/ibs/symbols/jit_map.h"
#include "pmukit/ibs/symbols/kallsyms.h"

namespace pmukit::ibs {
namespace {

using internal::BinaryNames;
using internal::FoundFile;
using internal::Kallsyms;
using pmukit::internal::LoadCache;
using Loaded = absl::StatusOr<std::shared_ptr<BinaryNames>>;

// A process may have only so many mappings: 65,530 by default.
constexpr size_t kBinariesKept = 2048;
constexpr size_t kKernelsKept = 8;

class ModuleNames final : public BinaryNames {
 public:
  static Loaded Load(FoundFile file, FoundFile debug_file) {
    auto names = std::make_shared<ModuleNames>(std::move(file), std::move(debug_file));
    if (!names->module_.has_functions()) return absl::NotFoundError("it is stripped or damaged");
    return names;
  }

  ModuleNames(FoundFile file, FoundFile debug_file)
      : module_(std::move(file.elf), std::move(debug_file.elf)) {}

  std::string FunctionAt(uint64_t offset) override { return module_.FunctionAt(offset); }
  pmukit::internal::SourceLine LineAt(uint64_t offset) override { return module_.LineAt(offset); }

 private:
  pmukit::internal::Module module_;
};

template <typename List>
absl::StatusOr<std::shared_ptr<List>> ReadList(const std::string& path) {
  PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path));
  return List::Read(std::move(input));
}

// Loads each file once, however many paths, captures and hosts lead to it.
class FileSymbols final : public SymbolSource, public internal::BinaryLoader {
 public:
  FileSymbols(const SymbolPaths& paths, std::shared_ptr<Kallsyms> kallsyms)
      : search_(paths.root, paths.build_id_cache), given_kallsyms_(std::move(kallsyms)) {}

  std::string FunctionAt(const Binary& binary, uint64_t place) override {
    return Load(binary)->FunctionAt(place);
  }
  std::string LineAt(const Binary& binary, uint64_t place) override {
    return Load(binary)->LineAt(place).Text();
  }
  std::vector<std::string> warnings() const override {
    const std::lock_guard lock(warnings_mutex_);
    return {warnings_.begin(), warnings_.end()};
  }
  BinaryLoader* parallel_loader() override { return this; }

  std::shared_ptr<BinaryNames> Load(const Binary& binary) override {
    return by_binary_.Get(binary, [&] {
      Loaded names = binary.kind == Binary::Kind::kFile  ? LoadFile(binary)
                     : binary.kind == Binary::Kind::kJit ? LoadJit(binary)
                                                         : LoadKernel(binary);
      if (names.ok()) return *std::move(names);
      Warn(absl::StrCat("no symbols for ",
                        binary.kind == Binary::Kind::kModule
                            ? "the kernel's modules"
                            : pmukit::internal::Printable(binary.path),
                        ": ", names.status().message()));
      return std::make_shared<BinaryNames>();
    });
  }
  std::vector<std::string> files_read() const override { return search_.found(); }

 private:
  void Warn(std::string warning) {
    const std::lock_guard lock(warnings_mutex_);
    warnings_.insert(std::move(warning));
  }

  Loaded LoadFile(const Binary& binary) {
    PMUKIT_ASSIGN_OR_RETURN(FoundFile file, search_.FindFile(binary));
    FoundFile debug_file = search_.FindDebugFile(binary, *file.elf);
    Loaded names = by_identity_.Get(absl::StrCat(file.identity, "+", debug_file.identity), [&] {
      return ModuleNames::Load(std::move(file), std::move(debug_file));
    });
    if (names.ok() && search_.MayBeAnotherHosts(binary)) {
      Warn(absl::StrCat(
          "the capture is from ", pmukit::internal::Quoted(binary.host),
          " and lacks build ids, so this machine's files may give wrong names; see --symfs"));
    }
    return names;
  }

  Loaded LoadJit(const Binary& binary) {
    PMUKIT_ASSIGN_OR_RETURN(const std::string path, search_.FindJitMap(binary));
    return by_identity_.Get(internal::IdentityOf(path),
                            [&]() -> Loaded { return ReadList<internal::JitMap>(path); });
  }

  Loaded LoadKernel(const Binary& binary) {
    if (given_kallsyms_) return KernelNames(given_kallsyms_, binary);
    Loaded names = absl::NotFoundError("give that machine's /proc/kallsyms with --kallsyms");
    for (const std::string& path : search_.FindKallsyms(binary)) {
      const auto list = kallsyms_by_path_.Get(path, [&] { return ReadList<Kallsyms>(path); });
      names = list.ok() ? KernelNames(*list, binary) : list.status();
      if (list.ok()) break;
    }
    return names;
  }

  internal::FileSearch search_;
  const std::shared_ptr<Kallsyms> given_kallsyms_;
  LoadCache<Binary, std::shared_ptr<BinaryNames>> by_binary_{kBinariesKept};
  LoadCache<std::string, Loaded> by_identity_{kBinariesKept};
  LoadCache<std::string, absl::StatusOr<std::shared_ptr<Kallsyms>>> kallsyms_by_path_{kKernelsKept};
  mutable std::mutex warnings_mutex_;
  std::set<std::string> warnings_;  // Sorted, since threads come to them in any order.
};

}  // namespace

absl::StatusOr<std::unique_ptr<SymbolSource>> OpenFileSymbols(SymbolPaths paths) {
  if (std::error_code ignored;
      !paths.root.empty() && !std::filesystem::is_directory(paths.root, ignored)) {
    return absl::NotFoundError(pmukit::internal::Printable(paths.root) + ": is no folder");
  }
  std::shared_ptr<Kallsyms> kallsyms;
  if (paths.kallsyms) {
    PMUKIT_ASSIGN_OR_RETURN(kallsyms, ReadList<Kallsyms>(*paths.kallsyms));
  }
  return std::make_unique<FileSymbols>(paths, std::move(kallsyms));
}

}  // namespace pmukit::ibs
