// Writes a synthetic Zen 4 capture to standard output.

#include <cstddef>
#include <iostream>
#include <string_view>

#include "absl/strings/numbers.h"
#include "pmukit/ibs/testing/program.h"
#include "pmukit/ibs/testing/synthetic.h"

int main(int argc, char** argv) {
  using pmukit::ibs::perfdata::test::Compression;
  pmukit::ibs::test::Recipe recipe;
  pmukit::ibs::perfdata::test::Container container;
  bool program = false;
  bool understood = argc > 1 && absl::SimpleAtoi(argv[1], &recipe.samples);
  for (int i = 2; i < argc; ++i) {
    const std::string_view word = argv[i];
    if (word == "program") {
      program = true;
    } else if (word == "pipe") {
      container.pipe_mode = true;
    } else if (word == "zstd") {
      container.compression = Compression::kRecord81;
    } else if (word == "zstd2") {
      container.compression = Compression::kRecord83;
    } else {
      understood = false;
    }
  }
  if (!understood) {
    std::cerr << "usage: make_capture SAMPLES [program] [pipe] [zstd|zstd2] >FILE\n";
    return 2;
  }
  const auto writer =
      program ? pmukit::ibs::test::RecordProgram(recipe.samples) : Synthesize(recipe);
  return (std::cout << writer.Bytes(container) << std::flush) ? 0 : 1;
}
