#include "pmukit/common/text/json_walk.h"

#include <charconv>
#include <new>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "pmukit/common/text/spaces.h"
#include "rapidjson/error/en.h"
#include "rapidjson/memorystream.h"
#include "rapidjson/reader.h"

namespace pmukit::internal {
namespace {

// RapidJSON writes through a null pointer if malloc fails, so this fails as `new` does.
struct CheckedAllocator : rapidjson::CrtAllocator {
  void* Realloc(void* old, size_t old_size, size_t size) {
    void* const grown = CrtAllocator::Realloc(old, old_size, size);
    if (grown == nullptr && size != 0) throw std::bad_alloc();
    return grown;
  }
};

using Parser = rapidjson::GenericReader<rapidjson::UTF8<>, rapidjson::UTF8<>, CheckedAllocator>;

}  // namespace

std::optional<size_t> StartOfJson(std::string_view text) {
  for (std::string_view rest = TrimStart(text); !rest.empty();) {
    const std::string_view inside = rest.starts_with('[') ? TrimStart(rest.substr(1)) : rest;
    if (inside.starts_with('{') || (rest.starts_with('[') && inside.starts_with(']'))) {
      return text.size() - rest.size();
    }
    const std::string_view line = rest.substr(0, rest.find('\n'));
    if (absl::StrContains(line, "\":")) break;
    rest = TrimStart(rest.substr(line.size()));
  }
  return std::nullopt;
}

// RapidJSON reads results several times faster than nlohmann_json does.
class JsonVisitor::Reader : public rapidjson::BaseReaderHandler<rapidjson::UTF8<>, Reader> {
 public:
  static constexpr int kMostDepth = 16;

  Reader(JsonVisitor& visitor, const rapidjson::MemoryStream& stream)
      : visitor_(visitor), stream_(stream) {}

  bool Default() { return Give({}); }
  bool RawNumber(const char* text, unsigned size, bool /*copy*/) {
    uint64_t count = 0;
    const auto [end, error] = std::from_chars(text, text + size, count);
    return error == std::errc() && end == text + size ? Give({count, std::nullopt}) : Give({});
  }
  bool String(const char* text, unsigned size, bool /*copy*/) {
    return Give({std::nullopt, std::string_view(text, size)});
  }
  bool Key(const char* text, unsigned size, bool /*copy*/) {
    key_.append(text, size);
    return true;
  }
  bool StartObject() { return Open(); }
  bool StartArray() { return Open(); }
  bool EndObject(unsigned /*size*/) { return Here().Close(--depth_); }
  bool EndArray(unsigned /*size*/) { return Here().Close(--depth_); }

  bool too_deep() const { return depth_ > kMostDepth; }

 private:
  JsonVisitor& Here() {
    visitor_.position_ = stream_.Tell();
    return visitor_;
  }
  bool Give(const Scalar& value) { return UseKey(Here().Value(depth_, key_, value)); }
  bool Open() { return ++depth_ <= kMostDepth && UseKey(Here().Open(depth_ - 1, key_)); }
  bool UseKey(bool go_on) {
    key_.clear();
    return go_on;
  }

  JsonVisitor& visitor_;
  const rapidjson::MemoryStream& stream_;
  int depth_ = 0;
  std::string key_;
};

std::optional<std::string> JsonVisitor::Walk(std::string_view text, size_t start) {
  text_ = text;
  position_ = counted_ = 0;
  line_ = 1;
  rapidjson::MemoryStream stream(text.data(), text.size());
  stream.src_ += start;
  Reader reader(*this, stream);
  rapidjson::ParseErrorCode error =
      Parser().Parse<rapidjson::kParseNumbersAsStringsFlag>(stream, reader).Code();
  position_ = stream.Tell();
  // The parser takes a zero byte for the end.
  if (error == rapidjson::kParseErrorNone && position_ < text.size()) {
    error = rapidjson::kParseErrorDocumentRootNotSingular;
  }
  if (error == rapidjson::kParseErrorNone) return std::nullopt;
  if (reader.too_deep()) {
    return absl::StrCat("JSON is nested more than ", Reader::kMostDepth, " deep");
  }
  if (error == rapidjson::kParseErrorTermination) return cause_;
  return absl::StrCat("not valid JSON: ", position_ == text.size()
                                              ? "it is cut off"
                                              : rapidjson::GetParseError_En(error));
}

size_t JsonVisitor::line() {
  const std::string_view seen = text_.substr(0, position_);
  for (size_t at = counted_; (at = seen.find('\n', at)) != std::string_view::npos; ++at) ++line_;
  counted_ = position_;
  return line_;
}

}  // namespace pmukit::internal
