#include "pmukit/ibs/symbols/file_symbols.h"

#include <cerrno>
#include <filesystem>
#include <new>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/common/base/load_cache.h"
#include "pmukit/common/base/spare_threads.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/binary/module.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/symbols/binary_names.h"
#include "pmukit/ibs/symbols/file_search.h"
#include "pmukit/ibs/symbols/kallsyms.h"
#include "pmukit/ibs/symbols/module_names.h"
#include "pmukit/ibs/symbols/symbol_lists.h"
#include "pmukit/ibs/tasks/this_machine.h"

namespace pmukit::ibs {
namespace {

using internal::BinaryNames;
using internal::FoundFile;
using internal::Kallsyms;
using internal::MappedBinary;
using internal::NameFault;
using pmukit::internal::LoadCache;
using pmukit::internal::Module;
using pmukit::internal::Quoted;
using pmukit::internal::SpareThreads;
using Names = std::shared_ptr<BinaryNames>;

// A process may have only so many mappings: 65,530 by default.
constexpr size_t kBinariesKept = 2048;
constexpr size_t kKernelsKept = 8;

template <typename List>
absl::StatusOr<std::shared_ptr<List>> ReadList(const std::string& path) {
  absl::StatusOr<Input> input = Input::Open(path);
  // A file that could not be mapped must not pass for one that cannot be read.
  if (!input.ok() && errno == ENOMEM) throw std::bad_alloc();
  return input.ok() ? List::Read(*std::move(input)) : input.status();
}

// `cause` is that of FindFile.
NameFault FaultOf(const MappedBinary& mapped, const absl::Status& cause) {
  if (absl::IsAborted(cause)) return NameFault::kOtherBuild;
  if (!absl::IsNotFound(cause) && !absl::IsOutOfRange(cause)) return NameFault::kUnreadable;
  const std::string& path = mapped.binary.path;
  if (path.starts_with("/memfd:")) return NameFault::kInMemfd;
  if (path != internal::WithoutDeletedMark(path)) return NameFault::kDeleted;
  if (absl::IsNotFound(cause)) return NameFault::kNotFound;
  const std::optional<internal::FileState> state = internal::StateOf(path);
  const bool was_elsewhere = state && mapped.device != 0 && mapped.device != state->device;
  return was_elsewhere || !mapped.binary.build_id.empty() ? NameFault::kOtherFile
                                                          : NameFault::kChanged;
}

// Loads each file once, however many paths, captures and hosts lead to it.
class FileSymbols final : public SymbolSource {
 public:
  FileSymbols(const SymbolPaths& paths, std::shared_ptr<Kallsyms> kallsyms)
      : search_(paths), given_kallsyms_(std::move(kallsyms)) {}

  std::string FunctionAt(const Binary& binary, uint64_t place) override {
    return Load({binary})->FunctionAt(place).name;
  }
  std::string LineAt(const Binary& binary, uint64_t place) override {
    return Load({binary})->LineAt(place).Text();
  }
  std::vector<std::string> warnings() const override { return diagnostics().Messages(); }
  pmukit::internal::Diagnostics diagnostics() const override { return warnings_.diagnostics(); }
  bool is_concurrent() const override { return true; }
  void SetJobs(size_t jobs) override { threads_->SetJobs(jobs); }

  std::shared_ptr<BinaryNames> Load(const MappedBinary& mapped) override {
    return by_binary_.Get(mapped, [&] {
      const Binary::Kind kind = mapped.binary.kind;
      return kind == Binary::Kind::kFile  ? LoadFile(mapped)
             : kind == Binary::Kind::kJit ? LoadJit(mapped)
                                          : LoadKernel(mapped);
    });
  }
  void AddSamples(const MappedBinary& mapped, uint64_t samples, uint64_t unnamed) override {
    warnings_.AddSamples(mapped, samples, unnamed);
  }

  void Preload(const Binary& binary, bool with_dwarf) override {
    if (binary.path == "[kernel.kallsyms]" && !given_kallsyms_) {
      const std::vector<std::string> lists =
          search_.FindKallsyms({{Binary::Kind::kKernel, binary.path, binary.build_id}});
      if (!lists.empty())
        kallsyms_by_path_.Get(lists.front(), [&] { return ReadList<Kallsyms>(lists.front()); })
            .IgnoreError();
      return;
    }
    absl::StatusOr<FoundFile> file = search_.FindFile({binary});
    if (!file.ok()) return;
    absl::StatusOr<FoundFile> debug = search_.FindDebugFile(binary, *file);
    const std::shared_ptr<Module> module =
        ModuleOf(binary, *std::move(file), std::move(debug).value_or(FoundFile()));
    if (with_dwarf) module->ReadAhead({}, /*with_inlined=*/false);
  }
  bool names_unmapped_kernel() const override { return given_kallsyms_ != nullptr; }
  std::vector<std::string> files_read() const override { return search_.found(); }

 private:
  std::shared_ptr<Module> ModuleOf(const Binary& binary, FoundFile file, FoundFile debug) {
    return modules_.Get(absl::StrCat(file.identity, "+", debug.identity), [&] {
      return std::make_shared<Module>(std::move(file.elf), std::move(debug.elf), threads_,
                                      search_.PartsOf(binary, file, debug));
    });
  }

  Names Without(const MappedBinary& mapped, NameFault fault, std::string_view cause = "") {
    warnings_.Add(mapped, fault, std::string(cause));
    return std::make_shared<BinaryNames>();
  }

  Names LoadFile(const MappedBinary& mapped) {
    absl::StatusOr<FoundFile> file = search_.FindFile(mapped);
    if (!file.ok()) {
      const NameFault fault = FaultOf(mapped, file.status());
      const bool has_detail = fault == NameFault::kOtherBuild || fault == NameFault::kUnreadable;
      return Without(mapped, fault, has_detail ? file.status().message() : "");
    }
    if (const std::optional<NameFault> doubt = file->doubt) {
      warnings_.Add(mapped, *doubt,
                    doubt == NameFault::kOtherHost ? "from " + Quoted(mapped.binary.host) : "");
    }
    absl::StatusOr<FoundFile> debug = search_.FindDebugFile(mapped.binary, *file);
    if (!debug.ok())
      warnings_.Add(mapped, NameFault::kUnusableDebugFile, std::string(debug.status().message()));
    std::string path = file->path;
    std::string own_path = file->root.empty() ? search_.OwnPathOf(mapped.binary) : path;
    return std::make_shared<internal::ModuleNames>(
        ModuleOf(mapped.binary, *std::move(file), std::move(debug).value_or(FoundFile())), mapped,
        std::move(path), std::move(own_path), warnings_);
  }

  Names LoadJit(const MappedBinary& mapped) {
    const absl::StatusOr<std::string> path = search_.FindJitMap(mapped);
    if (!path.ok()) {
      return Without(mapped, absl::IsAborted(path.status()) ? NameFault::kJitMapOfThisHost
                                                            : NameFault::kNoJitMap);
    }
    const std::optional<internal::FileState> state = internal::StateOf(*path);
    const auto map = jit_maps_.Get(state ? state->identity : *path,
                                   [&] { return ReadList<internal::JitMap>(*path); });
    if (!map.ok()) return Without(mapped, NameFault::kUnreadable, map.status().message());
    if (const absl::Status& fault = (*map)->fault(); !fault.ok())
      warnings_.Add(mapped, NameFault::kFaultyJitLine, std::string(fault.message()));
    return *map;
  }

  Names LoadKernel(const MappedBinary& mapped) {
    absl::StatusOr<Names> names = FindKernelNames(mapped);
    return names.ok() ? *std::move(names)
                      : Without(mapped, NameFault::kNoKernelSymbols, names.status().message());
  }

  absl::StatusOr<Names> FindKernelNames(const MappedBinary& mapped) {
    const Binary& binary = mapped.binary;
    if (given_kallsyms_) return KernelNames(given_kallsyms_, binary, false);
    absl::StatusOr<Names> names =
        absl::NotFoundError("give that machine's /proc/kallsyms with --kallsyms");
    for (const std::string& path : search_.FindKallsyms(mapped)) {
      const auto list = kallsyms_by_path_.Get(path, [&] { return ReadList<Kallsyms>(path); });
      names = list.ok() ? KernelNames(*list, binary, binary.build_id.empty()) : list.status();
      if (list.ok()) break;
    }
    return names;
  }

  internal::FileSearch search_;
  const std::shared_ptr<Kallsyms> given_kallsyms_;
  const std::shared_ptr<SpareThreads> threads_ = std::make_shared<SpareThreads>();
  internal::NameWarnings warnings_;
  LoadCache<MappedBinary, Names> by_binary_{kBinariesKept};
  // By the identity of their files.
  LoadCache<std::string, std::shared_ptr<Module>> modules_{kBinariesKept};
  LoadCache<std::string, absl::StatusOr<std::shared_ptr<internal::JitMap>>> jit_maps_{
      kBinariesKept};
  LoadCache<std::string, absl::StatusOr<std::shared_ptr<Kallsyms>>> kallsyms_by_path_{kKernelsKept};
};

}  // namespace

absl::StatusOr<std::unique_ptr<SymbolSource>> OpenFileSymbols(SymbolPaths paths) {
  std::vector<std::string> folders = paths.debug_folders;
  if (!paths.root.empty()) folders.push_back(paths.root);
  for (const std::string& folder : folders) {
    if (std::error_code ignored; !std::filesystem::is_directory(folder, ignored)) {
      return absl::NotFoundError(pmukit::internal::Printable(folder) + ": is no folder");
    }
  }
  std::shared_ptr<Kallsyms> kallsyms;
  if (paths.kallsyms) {
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(*paths.kallsyms));
    PMUKIT_ASSIGN_OR_RETURN(kallsyms, Kallsyms::Read(std::move(input)));
  }
  return std::make_unique<FileSymbols>(paths, std::move(kallsyms));
}

}  // namespace pmukit::ibs
