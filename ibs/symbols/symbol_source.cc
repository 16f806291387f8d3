#include "pmukit/ibs/symbols/symbol_source.h"

#include <utility>

#include "absl/strings/numbers.h"

namespace pmukit::ibs {
namespace {

using internal::BinaryNames;
using pmukit::internal::FunctionSpan;
using pmukit::internal::SourceLine;

class OneFunction final : public BinaryNames {
 public:
  explicit OneFunction(const std::string& name) : name_(name) {}
  FunctionSpan FunctionAt(uint64_t offset) override { return {name_, offset, UINT64_MAX}; }

 private:
  const std::string& name_;
};

// A user's own source, which expects one thread at a time.
class UsersNames final : public BinaryNames {
 public:
  UsersNames(SymbolSource& source, std::mutex& mutex, const Binary& binary)
      : source_(source), mutex_(mutex), binary_(binary) {}

  FunctionSpan FunctionAt(uint64_t offset) override {
    const std::lock_guard lock(mutex_);
    return {source_.FunctionAt(binary_, offset), offset, offset + 1};
  }

  SourceLine LineAt(uint64_t offset) override {
    const std::lock_guard lock(mutex_);
    std::string text = source_.LineAt(binary_, offset);
    const size_t colon = text.rfind(':');
    SourceLine line = {text.substr(0, colon)};
    if (absl::SimpleAtoi(text.substr(colon + 1), &line.number) && line.Text() == text) return line;
    return {std::move(text)};
  }

 private:
  SymbolSource& source_;
  std::mutex& mutex_;
  const Binary& binary_;
};

}  // namespace

std::shared_ptr<BinaryNames> SymbolSource::Load(const internal::MappedBinary& binary) {
  return std::make_shared<UsersNames>(*this, *turn_, binary.binary);
}

pmukit::internal::Diagnostics SymbolSource::diagnostics() const {
  pmukit::internal::Diagnostics all;
  for (const std::string& one : warnings()) all.Add(pmukit::internal::Diagnostic::Warning(one));
  return all;
}

std::shared_ptr<BinaryNames> internal::NamesOf(const MappedBinary* binary, SymbolSource* symbols) {
  if (binary != nullptr && binary->is_function)
    return std::make_shared<OneFunction>(binary->binary.path);
  if (binary == nullptr || symbols == nullptr) return std::make_shared<BinaryNames>();
  return symbols->Load(*binary);
}

std::shared_ptr<internal::BinaryData> internal::DataOf(const MappedBinary* binary,
                                                       SymbolSource* symbols) {
  const bool is_file = binary != nullptr && binary->binary.kind == Binary::Kind::kFile;
  const std::shared_ptr<BinaryNames> names = NamesOf(is_file ? binary : nullptr, symbols);
  if (names->data() == nullptr) return std::make_shared<BinaryData>();
  return {names, names->data()};
}

}  // namespace pmukit::ibs
