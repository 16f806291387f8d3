#include "pmukit/tools/cli/files.h"

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <set>
#include <system_error>

#include "absl/strings/numbers.h"
#include "pmukit/tools/cli/command.h"

namespace pmukit::cli {
namespace {

namespace fs = std::filesystem;

fs::path PlaceOf(const std::string& path) {
  std::error_code ignored;
  return fs::weakly_canonical(internal::EndOfLinks(path), ignored);
}

bool AreOneFile(const std::string& one, const std::string& other) {
  std::error_code ignored;
  if (one == "-" || other == "-") return one == other;
  return internal::EndOfLinks(one) == internal::EndOfLinks(other) ||
         (fs::is_regular_file(one, ignored) && fs::equivalent(one, other, ignored));
}

absl::Status OutputIsAnInput(const std::string& output) {
  return WrongUsage(output + ": is an input too; choose another output file");
}

// Every file data.N beside a directory capture's `data` is read as a part of it, even a new one.
bool IsPartOfCapture(const fs::path& place, const std::string& input) {
  std::error_code ignored;
  const std::string name = place.filename();
  const fs::path folder = place.parent_path();
  uint32_t number = 0;
  return name.starts_with("data.") && absl::SimpleAtoi(name.substr(5), &number) &&
         fs::exists(folder / "data.0", ignored) &&
         (fs::equivalent(input, folder, ignored) ||
          fs::equivalent(input, folder / "data", ignored));
}

// An empty part is never opened, so nothing else would notice a second name for it.
bool IsLinkedToPart(const std::string& output, const fs::path& input) {
  std::error_code failure;
  const fs::path whole = fs::absolute(input, failure);
  const fs::path folder = fs::is_directory(whole, failure) ? whole : whole.parent_path();
  for (uint32_t number = 0;; ++number) {
    const fs::path part = folder / ("data." + std::to_string(number));
    if (!fs::exists(part, failure) || !IsPartOfCapture(part, input)) return false;
    if (fs::equivalent(part, output, failure)) return true;
  }
}

absl::Status CheckIsNoInput(const std::string& output, const std::vector<std::string>& inputs) {
  if (output == "-") return absl::OkStatus();
  const auto has_it = [&](const std::string& input) {
    return IsPartOfCapture(PlaceOf(output), input);
  };
  if (std::ranges::any_of(inputs, has_it))
    return WrongUsage(output + ": names a part of an input; choose another output file");
  std::error_code ignored;
  if (!fs::exists(output, ignored)) return absl::OkStatus();
  const fs::path folder = PlaceOf(output).parent_path();
  for (const std::string& input : inputs) {
    if (fs::equivalent(input == "-" ? "/dev/stdin" : input, output, ignored) ||
        IsLinkedToPart(output, input)) {
      return OutputIsAnInput(output);
    }
    if (fs::equivalent(input, folder, ignored)) {
      return WrongUsage(output + ": is in an input's folder; choose another place");
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckOutputsStandAlone(const Invocation& invocation) {
  absl::Status status = CheckIsNoInput(invocation.output_path, invocation.input_paths);
  if (!status.ok() || !invocation.page_path) return status;
  if (AreOneFile(*invocation.page_path, invocation.output_path)) {
    return WrongUsage(*invocation.page_path + ": is named for two outputs");
  }
  return CheckIsNoInput(*invocation.page_path, invocation.input_paths);
}

absl::Status CheckIsNotRead(const internal::Output& output,
                            const std::vector<std::string>& paths_read) {
  const auto is_output = [&](const std::string& path) { return output.Overwrites(path); };
  return output.overwrites_a_file() && std::ranges::any_of(paths_read, is_output)
             ? OutputIsAnInput(output.name())
             : absl::OkStatus();
}

std::vector<std::string> RepeatedInputs(const Invocation& invocation) {
  std::set<fs::path> places;
  std::vector<std::string> warnings;
  for (const std::string& input : invocation.input_paths) {
    const fs::path place = PlaceOf(input);
    if (!place.empty() && !places.insert(place).second) {
      warnings.push_back(input + ": is given more than once");
    }
  }
  return warnings;
}

}  // namespace pmukit::cli
