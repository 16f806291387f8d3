#include "pmukit/aie/ct/program.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>
#include <system_error>
#include <utility>

#include "absl/strings/str_cat.h"
#include "pmukit/aie/ct/control_file.h"
#include "pmukit/aie/family.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"

namespace pmukit::aie::ct {
namespace {

using internal::ControlFile;
using pmukit::internal::Quoted;
using Path = std::filesystem::path;
using Controller = std::optional<int>;

constexpr size_t kMostFiles = 4096;
constexpr size_t kMostDepth = 32;
constexpr size_t kMostSteps = 1 << 24;

bool IsFile(const Path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored);
}

// The same for every way to name a file.
Path KeyOf(const Path& path) {
  std::error_code error;
  const Path key = std::filesystem::canonical(path, error);
  return error ? path : key;
}

// A file with all that it includes.
struct Tree {
  const ControlFile* root = nullptr;
  std::map<std::pair<const ControlFile*, Controller>, std::set<size_t>> probes = {};
  // The controller after each file, by the one before it.
  std::map<std::pair<const ControlFile*, Controller>, Controller> visited = {};

  bool Has(const ControlFile* file) const {
    const auto found = visited.lower_bound({file, std::nullopt});
    return found != visited.end() && found->first.first == file;
  }
};

class ProgramReader {
 public:
  absl::StatusOr<Program> Read(std::span<const ProgramFile> given, std::optional<Device> device) {
    std::vector<Tree> trees;
    for (const ProgramFile& file : given) {
      PMUKIT_ASSIGN_OR_RETURN(trees.emplace_back(), TreeOf(file.path));
    }
    for (size_t i = 0; i < trees.size(); ++i) {
      if (IsIncluded(trees[i], trees)) continue;
      PMUKIT_RETURN_IF_ERROR(TakeMergedControl(trees[i]));
    }
    PMUKIT_RETURN_IF_ERROR(ReadDirectives(device));
    for (size_t i = 0; i < trees.size(); ++i) {
      if (IsIncluded(trees[i], trees)) continue;
      PMUKIT_RETURN_IF_ERROR(AddFiles(trees[i], given[i].controller));
    }
    return std::move(program_);
  }

 private:
  static bool IsIncluded(const Tree& tree, std::span<const Tree> all) {
    return std::ranges::any_of(
        all, [&](const Tree& other) { return other.root != tree.root && other.Has(tree.root); });
  }

  absl::StatusOr<const ControlFile*> Load(const Path& path) {
    const Path key = KeyOf(path);
    if (const auto known = files_.find(key); known != files_.end()) return &known->second;
    if (files_.size() == kMostFiles) {
      return absl::InvalidArgumentError(
          absl::StrCat("the control code has more than ", kMostFiles, " files"));
    }
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path.string()));
    PMUKIT_ASSIGN_OR_RETURN(ControlFile file, internal::ReadControlFile(std::move(input)));
    order_.push_back(&files_.emplace(key, std::move(file)).first->second);
    return order_.back();
  }

  absl::StatusOr<Tree> TreeOf(const Path& path) {
    Tree tree;
    PMUKIT_ASSIGN_OR_RETURN(tree.root, Load(path));
    PMUKIT_RETURN_IF_ERROR(Walk(*tree.root, std::nullopt, tree).status());
    return tree;
  }

  // Returns the controller that the file leaves attached.
  absl::StatusOr<Controller> Walk(const ControlFile& file, Controller controller, Tree& tree) {
    const std::pair entry = {&file, controller};
    if (const auto seen = tree.visited.find(entry); seen != tree.visited.end()) return seen->second;
    if ((steps_ += file.steps.size()) > kMostSteps) {
      return absl::InvalidArgumentError(
          absl::StrCat("the control code has more than ", kMostSteps, " probes and directives"));
    }
    open_.push_back(&file);
    for (const ControlFile::Step& step : file.steps) {
      if (step.kind == ControlFile::Step::Kind::kProbe) {
        tree.probes[{&file, controller}].insert(step.line);
      } else if (step.kind == ControlFile::Step::Kind::kAttach) {
        controller = step.controller;
      } else {
        PMUKIT_ASSIGN_OR_RETURN(controller, Include(file, step, controller, tree));
      }
    }
    open_.pop_back();
    return tree.visited[entry] = controller;
  }

  absl::StatusOr<Controller> Include(const ControlFile& file, const ControlFile::Step& step,
                                     Controller controller, Tree& tree) {
    const std::string place = absl::StrCat(file.name, ":", step.line, ": ");
    Path path = Path(file.name).parent_path() / step.path;
    if (!IsFile(path)) path = Path(tree.root->name).parent_path() / step.path;
    if (!IsFile(path)) {
      if (missing_.insert(&step).second) {
        program_.warnings.push_back(place + Quoted(step.path) +
                                    " was not found, so it is not probed");
      }
      return controller;
    }
    PMUKIT_ASSIGN_OR_RETURN(const ControlFile* const included, Load(path));
    if (std::ranges::count(open_, included) > 0) {
      return absl::InvalidArgumentError(place + Quoted(step.path) + " includes itself");
    }
    if (open_.size() == kMostDepth) {
      return absl::InvalidArgumentError(
          absl::StrCat(place, "includes nest more than ", kMostDepth, " deep"));
    }
    return Walk(*included, controller, tree);
  }

  // Moves a file's probes to the controllers on which the merged_control.asm beside it runs them.
  absl::Status TakeMergedControl(Tree& tree) {
    const Path path = Path(tree.root->name).parent_path() / "merged_control.asm";
    if (!IsFile(tree.root->name) || !IsFile(path)) return absl::OkStatus();
    const size_t files_before = order_.size();
    const size_t warnings_before = program_.warnings.size();
    const auto [merged, is_new] = merged_.try_emplace(KeyOf(path));
    if (is_new) {
      PMUKIT_ASSIGN_OR_RETURN(merged->second, TreeOf(path));
      program_.warnings.resize(warnings_before);
      order_.resize(files_before);
    }
    if (!merged->second.Has(tree.root)) return absl::OkStatus();
    order_.push_back(merged->second.root);
    tree.probes = merged->second.probes;
    std::erase_if(tree.probes, [&](const auto& probe) { return !tree.Has(probe.first.first); });
    return absl::OkStatus();
  }

  absl::Status ReadDirectives(std::optional<Device> given) {
    program_.device = given;
    const ControlFile* first = nullptr;  // With a target.
    for (const ControlFile* file : order_) {
      program_.columns = std::max(program_.columns, file->columns);
      if (file->rows) {
        program_.rows = file->rows->rows;
        program_.first_core_row = file->rows->first_core_row;
      }
      if (file->target.empty()) continue;
      // What follows a '-' is a variant, as in aie4-a.
      const absl::StatusOr<Device> device =
          ParseDevice(file->target.substr(0, file->target.find('-')));
      const std::string claim = absl::StrCat(file->name, " has the target ", Quoted(file->target));
      if (given) {
        if (first == nullptr && device.value_or(*given) != given) {
          program_.warnings.push_back(
              absl::StrCat(claim, ", but the script is for ", NameOf(*given)));
          first = file;
        }
      } else if (!device.ok()) {
        return absl::InvalidArgumentError(claim + ", which pmukit does not know");
      } else if (first != nullptr && *device != program_.device) {
        return absl::InvalidArgumentError(
            absl::StrCat(claim, ", but ", first->name, " has ", Quoted(first->target)));
      } else {
        program_.device = *device;
        first = file;
      }
    }
    return absl::OkStatus();
  }

  absl::Status AddFiles(const Tree& tree, Controller given) {
    if (tree.probes.empty()) {
      return absl::InvalidArgumentError(tree.root->name + ": has no SAVE_TIMESTAMPS line to probe");
    }
    const auto name_of = [](const ControlFile* file) {
      return Path(file->name).filename().string();
    };
    std::set<Controller> controllers;
    for (const auto& [place, lines] : tree.probes) controllers.insert(place.second);
    if (given && controllers.size() > 1) {
      return absl::InvalidArgumentError(tree.root->name +
                                        ": runs on several controllers, so it cannot be given one");
    }
    // Included files run where the file that includes them does.
    Controller usual;
    if (tree.probes.size() > 1 || tree.probes.begin()->first.first != tree.root) {
      usual = internal::NumberOfControlFile(name_of(tree.root)).value_or(0) *
              aie::internal::FactsOf(program_.device.value_or(Array().device)).controllers_per_file;
    }
    std::map<std::pair<Controller, std::string>, std::pair<const ControlFile*, std::set<size_t>>>
        sorted;
    for (const auto& [place, lines] : tree.probes) {
      const Controller controller = given ? given : place.second ? place.second : usual;
      auto& [file, all] = sorted[{controller, name_of(place.first)}];
      if (std::exchange(file, place.first) != place.first && !all.empty()) {
        return absl::InvalidArgumentError("two files are named " + Quoted(name_of(file)));
      }
      all.insert(lines.begin(), lines.end());
    }
    for (const auto& [place, probes] : sorted) {
      program_.files.push_back(
          {place.second, {probes.second.begin(), probes.second.end()}, place.first});
    }
    return absl::OkStatus();
  }

  std::map<Path, ControlFile> files_;
  std::vector<const ControlFile*> order_;  // Those whose directives count.
  std::vector<const ControlFile*> open_;
  std::map<Path, Tree> merged_;
  std::set<const ControlFile::Step*> missing_;
  size_t steps_ = 0;
  Program program_;
};

}  // namespace

absl::StatusOr<Program> ReadProgram(std::span<const ProgramFile> files,
                                    std::optional<Device> device) {
  return ProgramReader().Read(files, device);
}

}  // namespace pmukit::aie::ct
