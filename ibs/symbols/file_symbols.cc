#include "pmukit/ibs/symbols/file_symbols.h"

#include <sys/utsname.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iterator>
#include <map>
#include <system_error>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_replace.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/binary/demangle.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/symbols/elf_file.h"
#include "pmukit/ibs/symbols/text_symbols.h"

namespace pmukit::ibs {
namespace {

namespace fs = std::filesystem;
using internal::ElfFile;
using internal::Kallsyms;

// What one binary can tell.
struct Names {
  std::function<std::string(uint64_t place)> function = [](uint64_t) { return ""; };
  std::function<std::string(uint64_t place)> line = [](uint64_t) { return ""; };
};

// Demangles the names that `find` gives, each once. They must live as long as `find` does.
auto Demangling(const auto& find) {
  return [find, done = std::map<const char*, std::string>()](uint64_t place) mutable {
    const std::string_view name = find(place);
    const auto [entry, is_new] = done.try_emplace(name.data());
    return is_new ? entry->second = pmukit::internal::Demangled(name) : entry->second;
  };
}

// Old captures pad a build id to 20 bytes with zeros.
bool SameBuild(std::string_view recorded, std::string_view found) {
  return !found.empty() && recorded.starts_with(found.substr(0, 40)) &&
         recorded.find_first_not_of('0', found.size()) == std::string_view::npos;
}

std::string ByBuildId(std::string_view folder, std::string_view id) {
  return id.size() < 4 ? ""
                       : absl::StrCat(folder, "/.build-id/", id.substr(0, 2), "/", id.substr(2));
}

// A capture can name anything, such as a pipe that would never end.
absl::StatusOr<Input> OpenRegular(const std::string& path) {
  if (std::error_code ignored; !fs::is_regular_file(path, ignored)) {
    return absl::NotFoundError("it was not found");
  }
  return Input::Open(path);
}

bool IsRunningKernel(const std::string& build_id) {
  std::ifstream notes("/sys/kernel/notes", std::ios::binary);
  return !build_id.empty() && absl::StrContains(absl::BytesToHexString(std::string(
                                                    std::istreambuf_iterator<char>(notes), {})),
                                                build_id);
}

std::string HostName() {
  utsname names = {};
  uname(&names);
  return names.nodename;
}

class FileSymbols final : public SymbolSource {
 public:
  FileSymbols(SymbolPaths paths, std::shared_ptr<Kallsyms> kallsyms)
      : paths_(std::move(paths)), given_kallsyms_(std::move(kallsyms)) {}

  std::string FunctionAt(const Binary& binary, uint64_t place) override {
    return NamesOf(binary).function(place);
  }
  std::string LineAt(const Binary& binary, uint64_t place) override {
    return NamesOf(binary).line(place);
  }
  std::vector<std::string> warnings() const override { return warnings_; }

 private:
  void Warn(std::string warning) {
    if (std::ranges::count(warnings_, warning) == 0) warnings_.push_back(std::move(warning));
  }

  const Names& NamesOf(const Binary& binary) {
    const auto [entry, is_new] = names_.try_emplace(binary);
    if (!is_new) return entry->second;
    absl::StatusOr<Names> names = binary.kind == Binary::Kind::kFile  ? LoadFile(binary)
                                  : binary.kind == Binary::Kind::kJit ? LoadJit(binary)
                                                                      : LoadKernel(binary);
    if (names.ok()) return entry->second = *std::move(names);
    const std::string what = binary.kind == Binary::Kind::kModule
                                 ? "the kernel's modules"
                                 : pmukit::internal::Printable(binary.path);
    Warn(absl::StrCat("no symbols for ", what, ": ", names.status().message()));
    return entry->second;
  }

  absl::StatusOr<std::shared_ptr<ElfFile>> FindFile(const Binary& binary) const {
    std::string cause = "it was not found; give its machine's files with --symfs";
    const std::string cached = ByBuildId(paths_.build_id_cache, binary.build_id);
    std::vector<std::string> candidates;
    if (binary.path.starts_with('/')) candidates.push_back(paths_.root + binary.path);
    if (!cached.empty()) {
      candidates.insert(candidates.end(), {cached + "/elf", cached + "/vdso", cached});
    }
    for (const std::string& path : candidates) {
      std::shared_ptr<ElfFile> file = ElfFile::Open(path);
      if (file && (binary.build_id.empty() || SameBuild(binary.build_id, file->build_id()))) {
        return file;
      }
      if (file) {
        cause = absl::StrCat("its build id differs from the recorded one, ", binary.build_id);
      }
    }
    return absl::NotFoundError(cause);
  }

  std::shared_ptr<ElfFile> FindDebugFile(const Binary& binary, const ElfFile& file) const {
    const std::string id = file.build_id();
    const auto [link, checksum] = file.debug_link();
    const std::string folder = fs::path(binary.path).parent_path();
    const std::string debug_root = paths_.root + "/usr/lib/debug";
    for (const std::string& path :
         {ByBuildId(debug_root, id) + ".debug", ByBuildId(paths_.build_id_cache, id) + "/debug",
          ByBuildId(paths_.build_id_cache, id) + "/elf",
          absl::StrCat(paths_.root, folder, "/", link),
          absl::StrCat(paths_.root, folder, "/.debug/", link),
          absl::StrCat(debug_root, folder, "/", link)}) {
      if (path == paths_.root + binary.path) continue;
      std::shared_ptr<ElfFile> debug = ElfFile::Open(path);
      if (debug &&
          (id.empty() ? !link.empty() && debug->Checksum() == checksum : debug->build_id() == id)) {
        return debug;
      }
    }
    return nullptr;
  }

  absl::StatusOr<Names> LoadFile(const Binary& binary) {
    PMUKIT_ASSIGN_OR_RETURN(const std::shared_ptr<ElfFile> file, FindFile(binary));
    const std::shared_ptr<ElfFile> debug = FindDebugFile(binary, *file);
    std::vector<internal::SymbolTable::Symbol> symbols;
    if (debug) debug->AddFunctions(symbols);
    file->AddFunctions(symbols);
    if (symbols.empty()) return absl::NotFoundError("it is stripped or damaged");
    file->AddStubs(symbols);
    if (!binary.host.empty() && binary.host != HostName() && paths_.root.empty()) {
      Warn(absl::StrCat(
          "the capture is from ", pmukit::internal::Quoted(binary.host),
          " and lacks build ids, so this machine's files may give wrong names; see --symfs"));
    }
    const auto table = std::make_shared<internal::SymbolTable>(std::move(symbols));
    return Names{Demangling([file, table](uint64_t place) {
                   const std::optional<uint64_t> address = file->AddressOf(place);
                   return address ? table->Find(*address) : "";
                 }),
                 [file, debug](uint64_t place) {
                   const std::optional<uint64_t> address = file->AddressOf(place);
                   return address ? (debug ? debug : file)->LineAt(*address) : "";
                 }};
  }

  absl::StatusOr<Names> LoadJit(const Binary& binary) const {
    absl::StatusOr<Input> input =
        OpenRegular(fs::path(binary.capture).parent_path() / fs::path(binary.path).filename());
    if (!input.ok()) input = OpenRegular(paths_.root + binary.path);
    PMUKIT_RETURN_IF_ERROR(input.status());
    PMUKIT_ASSIGN_OR_RETURN(internal::JitMap read, internal::JitMap::Read(*std::move(input)));
    const auto map = std::make_shared<internal::JitMap>(std::move(read));
    return Names{Demangling([map](uint64_t address) { return map->Find(address); })};
  }

  absl::StatusOr<std::shared_ptr<Kallsyms>> FindKallsyms(const std::string& build_id) {
    if (given_kallsyms_) return given_kallsyms_;
    std::shared_ptr<Kallsyms>& known = kallsyms_by_build_[build_id];
    if (known) return known;
    absl::StatusOr<Input> input = absl::NotFoundError("");
    if (IsRunningKernel(build_id)) input = Input::Open("/proc/kallsyms");
    if (!input.ok() && !build_id.empty()) {
      input = OpenRegular(ByBuildId(paths_.build_id_cache, build_id) + "/kallsyms");
    }
    if (!input.ok()) {
      return absl::NotFoundError("give that machine's /proc/kallsyms with --kallsyms");
    }
    PMUKIT_ASSIGN_OR_RETURN(Kallsyms read, Kallsyms::Read(*std::move(input)));
    return known = std::make_shared<Kallsyms>(std::move(read));
  }

  // The kernel moves as a whole from boot to boot, but each module by itself.
  absl::StatusOr<Names> LoadKernel(const Binary& binary) {
    PMUKIT_ASSIGN_OR_RETURN(const std::shared_ptr<Kallsyms> list, FindKallsyms(binary.build_id));
    const std::optional<uint64_t> anchor =
        binary.anchor_address == 0 ? std::nullopt : list->AddressOf(binary.anchor);
    const uint64_t shift = anchor ? *anchor - binary.anchor_address : 0;
    std::string module;
    if (binary.kind == Binary::Kind::kModule) {
      if (shift != 0) return absl::NotFoundError("kallsyms is from another boot");
      module = absl::StrReplaceAll(fs::path(binary.path).filename().native(),
                                   {{"[", ""}, {"]", ""}, {"-", "_"}});
      module = module.substr(0, module.find(".ko"));
    }
    return Names{
        [=](uint64_t address) { return std::string(list->Find(address + shift, module)); }};
  }

  const SymbolPaths paths_;
  const std::shared_ptr<Kallsyms> given_kallsyms_;
  std::map<std::string, std::shared_ptr<Kallsyms>> kallsyms_by_build_;
  std::map<Binary, Names> names_;
  std::vector<std::string> warnings_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<SymbolSource>> OpenFileSymbols(SymbolPaths paths) {
  if (std::error_code ignored; !paths.root.empty() && !fs::is_directory(paths.root, ignored)) {
    return absl::NotFoundError(pmukit::internal::Printable(paths.root) + ": is no folder");
  }
  std::shared_ptr<Kallsyms> kallsyms;
  if (paths.kallsyms) {
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(*paths.kallsyms));
    PMUKIT_ASSIGN_OR_RETURN(Kallsyms read, Kallsyms::Read(std::move(input)));
    kallsyms = std::make_shared<Kallsyms>(std::move(read));
  }
  return std::make_unique<FileSymbols>(std::move(paths), std::move(kallsyms));
}

}  // namespace pmukit::ibs
