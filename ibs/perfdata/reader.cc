#include "pmukit/ibs/perfdata/reader.h"

#include <algorithm>
#include <filesystem>
#include <system_error>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/base/status_macros.h"
#include "pmukit/common/text/quote.h"
#include "pmukit/ibs/perfdata/diagnostics.h"
#include "pmukit/ibs/perfdata/file_stream.h"
#include "pmukit/ibs/perfdata/merged_streams.h"

namespace pmukit::ibs::perfdata {
namespace {

namespace fs = std::filesystem;
using internal::RecordStream;

// The files data.0, data.1 and so on, in that order. perf record --threads writes one for each CPU.
absl::StatusOr<std::vector<fs::path>> PartsIn(const fs::path& folder) {
  std::vector<std::pair<uint32_t, fs::path>> numbered;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (uint32_t number = 0;
        name.starts_with("data.") && absl::SimpleAtoi(name.substr(5), &number)) {
      numbered.emplace_back(number, entry->path());
    }
  }
  std::ranges::sort(numbered);
  std::vector<fs::path> parts;
  for (auto& [number, path] : numbered) {
    if (number != parts.size()) break;
    parts.push_back(std::move(path));
  }
  if (!parts.empty() && parts.size() == numbered.size()) return parts;
  return absl::NotFoundError(absl::StrCat(pmukit::internal::Printable(folder.native()),
                                          ": this directory capture lacks its file data.",
                                          parts.size()));
}

absl::StatusOr<std::unique_ptr<RecordStream>> OpenDirectory(const fs::path& header_path,
                                                            const std::vector<fs::path>& paths,
                                                            std::string_view name,
                                                            ReaderOptions options) {
  constexpr size_t kLeastSortMemory = 1 << 20;
  options.sort_memory = std::max(options.sort_memory / paths.size(), kLeastSortMemory);
  options.sort_samples = true;  // Another file's mappings may come between any two.
  options.progress = {};
  PMUKIT_ASSIGN_OR_RETURN(Input header_file, Input::Open(header_path.native()));
  PMUKIT_ASSIGN_OR_RETURN(Input first, Input::Open(header_path.native()));
  PMUKIT_ASSIGN_OR_RETURN(internal::OpenedFile opened,
                          internal::OpenFile(std::move(first), options));
  std::vector<std::unique_ptr<RecordStream>> parts;
  parts.push_back(std::move(opened.stream));
  for (const fs::path& path : paths) {
    if (std::error_code ignored; fs::is_empty(path, ignored)) continue;
    PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(path.native()));
    PMUKIT_ASSIGN_OR_RETURN(parts.emplace_back(),
                            internal::OpenPart(std::move(input), header_file, options));
  }
  return MergeByTime(pmukit::internal::Printable(name), std::move(parts));
}

absl::Status IsOnlyOneFile(const RecordStream& stream) {
  constexpr uint64_t kPlaceOfFeatures = 72;
  return internal::Diagnostics(stream.name())
      .Error(kPlaceOfFeatures,
             "this is only one file of a directory capture (perf record --threads); name the "
             "directory");
}

}  // namespace

absl::StatusOr<Reader> Reader::Open(std::string_view path, ReaderOptions options) {
  std::error_code ignored;
  const bool is_folder = path != "-" && fs::is_directory(path, ignored);
  const fs::path file = is_folder ? fs::path(path) / "data" : fs::path(path);
  if (is_folder && !fs::exists(file, ignored)) {
    return absl::InvalidArgumentError(
        pmukit::internal::Printable(path) +
        ": is a directory, but no capture, which has a file named 'data'");
  }
  PMUKIT_ASSIGN_OR_RETURN(Input input, Input::Open(file.native()));
  PMUKIT_ASSIGN_OR_RETURN(internal::OpenedFile opened,
                          internal::OpenFile(std::move(input), options));
  if (!opened.is_of_directory) return Reader(std::move(opened.stream));
  if (!fs::is_regular_file(file, ignored)) return IsOnlyOneFile(*opened.stream);
  PMUKIT_ASSIGN_OR_RETURN(const std::vector<fs::path> parts,
                          PartsIn(fs::absolute(file).parent_path()));
  PMUKIT_ASSIGN_OR_RETURN(opened.stream, OpenDirectory(file, parts, path, std::move(options)));
  Reader reader(std::move(opened.stream));
  reader.parts_.assign(parts.begin(), parts.end());
  reader.parts_.push_back(file);
  return reader;
}

absl::StatusOr<Reader> Reader::Open(Input input, ReaderOptions options) {
  PMUKIT_ASSIGN_OR_RETURN(internal::OpenedFile opened,
                          internal::OpenFile(std::move(input), std::move(options)));
  if (opened.is_of_directory) return IsOnlyOneFile(*opened.stream);
  return Reader(std::move(opened.stream));
}

Reader::Reader(std::unique_ptr<RecordStream> stream) : stream_(std::move(stream)) {}
Reader::Reader(Reader&&) noexcept = default;
Reader& Reader::operator=(Reader&&) noexcept = default;
Reader::~Reader() = default;

const std::string& Reader::name() const { return stream_->name(); }
Gaps Reader::gaps() const { return stream_->gaps(); }
const Header& Reader::header() const { return stream_->header(); }
std::vector<std::string> Reader::warnings() const {
  std::vector<std::string> warnings = stream_->warnings();
  const Gaps missing = gaps();
  if (missing.throttles != 0) {
    warnings.push_back(absl::StrCat(
        name(), ": the kernel throttled the sampling ", missing.throttles, " times, for up to ",
        (missing.throttled_ns / 1'000'000) + 1,
        " ms in all, so busy moments are under-counted; record with a longer period, or raise "
        "kernel.perf_event_max_sample_rate"));
  }
  if (missing.has_aux_trace) {
    warnings.push_back(name() +
                       ": its AUX trace, such as Arm SPE or Intel PT write, is not decoded; "
                       "'perf inject --itrace -i FILE -o NEW' turns it into samples");
  }
  return warnings;
}

absl::StatusOr<bool> Reader::Read(Batch& batch, size_t limit) {
  return stream_->Read(batch, std::max<size_t>(limit, 1));
}

}  // namespace pmukit::ibs::perfdata
