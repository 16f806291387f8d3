#include "pmukit/common/access/test_binary.h"

#include <algorithm>
#include <cstdlib>
#include <memory>
#include <utility>

#include "absl/strings/str_cat.h"
#include "gtest/gtest.h"
#include "pmukit/common/base/test_status.h"
#include "pmukit/common/binary/symbol_table.h"
#include "pmukit/common/io/test_files.h"

namespace pmukit::test {
namespace {

using internal::Attribution;
using pmukit::internal::ElfFile;
using Symbol = pmukit::internal::SymbolTable::Symbol;

std::unique_ptr<ElfFile> Open(std::string bytes, std::vector<Symbol>& functions) {
  std::unique_ptr<ElfFile> file = Must(ElfFile::FromBytes(std::move(bytes)));
  AddFunctions(*file, functions);
  return file;
}

std::string TextOf(const internal::Access& access) {
  // Compilers differ in how they go on.
  const std::string member = access.member.is_vtable_pointer ? "_vptr" : access.member.text;
  return absl::StrCat(access.variable, access.variable.empty() ? "" : ":", access.type->name,
                      member.empty() ? "" : ".", member);
}

}  // namespace

std::string Compile(std::string_view command, std::string_view source) {
  const std::string line = absl::StrCat(command, " '", WriteTestFile("source.cc", source), "' -o '",
                                        TestPath("binary"), "'");
  EXPECT_EQ(std::system(line.c_str()), 0) << line;
  return ReadTestFile(TestPath("binary"));
}

TestBinary::TestBinary(std::string bytes)
    : module_(Open(std::move(bytes), functions_), nullptr),
      data_(module_, [this](const absl::Status& cause) { warnings_.emplace(cause.message()); }) {}

std::vector<internal::Access> TestBinary::AccessesOf(std::string_view function) {
  const auto symbol = std::ranges::find(functions_, function, &Symbol::name);
  std::vector<internal::Access> accesses;
  if (symbol == functions_.end()) {
    ADD_FAILURE() << "no function " << function;
    return accesses;
  }
  const pmukit::internal::LoadedImage& image = module_.image();
  for (uint64_t at = symbol->start; at < symbol->start + symbol->size;) {
    accesses.push_back(data_.AccessAt(at - image.code_bias()));
    const auto instruction = pmukit::internal::DecodeInstruction(image.BytesAt(at), at);
    at = instruction ? instruction->end() : at + 1;
  }
  return accesses;
}

std::set<std::string> TestBinary::Touches(std::string_view function) {
  std::set<std::string> touched;
  for (const internal::Access& access : AccessesOf(function)) {
    const bool is_spilled_variable = access.storage == internal::Access::Storage::kStack &&
                                     access.type != nullptr && !access.type->has_members();
    if (access.type != nullptr && !is_spilled_variable) touched.insert(TextOf(access));
    if (access.attribution >= Attribution::kNoDebugInfo) touched.insert("?");
  }
  return touched;
}

std::set<std::string> TestBinary::Arrays(std::string_view function) {
  std::set<std::string> arrays;
  for (const internal::Access& access : AccessesOf(function)) {
    if (!access.array.empty()) arrays.insert(absl::StrCat(access.array, ":", access.type->name));
  }
  return arrays;
}

}  // namespace pmukit::test
