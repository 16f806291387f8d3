#include "pmukit/tools/ibs/perf_arguments.h"

#include <iomanip>
#include <sstream>
#include <string_view>

#include "absl/strings/str_cat.h"

namespace pmukit::cli {
namespace {

// With these, the capture would not be where `record` looks for it.
bool MovesTheCapture(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  return word.starts_with("-o") || name == "--output" || name == "--timestamp-filename" ||
         name.starts_with("--switch-output");
}

}  // namespace

void PerfArguments::Declare(Arguments& arguments) {
  arguments.Add({"-m,--mmap-pages", "The size of perf's buffers, such as 1024 or 16M", "PAGES"},
                pages_);
  arguments.AddWithOptionalValue(
      {"-z,--compression-level", "Have perf compress the capture", "[LEVEL]"}, compression_);
  arguments.AddWithOptionalValue(
      {"--threads", "Have perf write a directory, with a thread for each CPU or as SPEC says",
       "[SPEC]"},
      threads_);
  arguments.Add({"--perf-option,--perf-options",
                 "Further options of 'perf record', as in --perf-option='--delay 500'", "WORDS"},
                others_);
}

absl::StatusOr<std::vector<std::string>> PerfArguments::Words() const {
  std::vector<std::string> words;
  if (pages_) words.insert(words.end(), {"-m", *pages_});
  if (compression_)
    words.push_back(compression_->empty() ? "-z" : "--compression-level=" + *compression_);
  if (threads_) words.push_back(threads_->empty() ? "--threads" : "--threads=" + *threads_);
  for (const std::string& text : others_) {
    std::istringstream stream(text);
    for (std::string word; stream >> std::quoted(word);) {
      if (MovesTheCapture(word)) {
        return WrongUsage(
            absl::StrCat("--perf-option: ", word, " would rename the capture, which only -o may"));
      }
      words.push_back(word);
    }
  }
  return words;
}

}  // namespace pmukit::cli
