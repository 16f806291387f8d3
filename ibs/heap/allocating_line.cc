#include "pmukit/ibs/heap/allocating_line.h"

#include <utility>

#include "pmukit/common/binary/rust_sources.h"
#include "re2/re2.h"

namespace pmukit::ibs::internal::heap {
namespace {

using pmukit::internal::SourceLine;

bool IsUsers(const SourceLine& line, std::string_view function) {
  static constexpr LazyRE2 kSystemSource = {
      R"(/usr/(local/)?include/|/include/c\+\+/|/lib/(gcc|clang)/|/libstdc\+\+-v3/)"};
  // These serve all the objects of a program, a class or a container.
  static constexpr LazyRE2 kAllocator = {R"((^|::| )operator new|::(do_)?allocate(\(|$))"};
  return line.number != 0 && !RE2::PartialMatch(line.file, *kSystemSource) &&
         !pmukit::internal::IsOfRustsLibrary(line.file) &&
         !RE2::PartialMatch(function, *kAllocator);
}

}  // namespace

bool IsSystemLibrary(std::string_view path) {
  static constexpr LazyRE2 kLibrary = {
      R"(^(/usr)?/lib(64|/x86_64-linux-gnu)?/[^/]*$|)"
      R"(/(ld-linux|lib(c|m|stdc\+\+|c\+\+(abi)?|gcc_s|[alt]san|(je|tc|mi)malloc\w*|pmukit-heap)\.so)[^/]*$)"};
  return RE2::PartialMatch(path, *kLibrary);
}

bool IsUsersLine(const SourceLine& line) { return IsUsers(line, ""); }

SourceLine UsersLineAt(BinaryNames& binary, uint64_t offset) {
  SourceLine line = binary.LineAt(offset);
  for (pmukit::internal::InlinedCall& call : binary.InlinedAt(offset)) {
    if (IsUsers(line, call.function)) break;
    line = std::move(call.called_at);
  }
  return line;
}

SourceLine AllocatingLineAt(BinaryNames& binary, uint64_t offset) {
  SourceLine line = binary.LineAt(offset);
  for (pmukit::internal::InlinedCall& call : binary.InlinedAt(offset)) {
    if (!call.looks_like_wrapper && IsUsers(line, call.function)) return line;
    line = std::move(call.called_at);
  }
  return IsUsers(line, binary.FunctionAt(offset).name) ? line : SourceLine();
}

}  // namespace pmukit::ibs::internal::heap
