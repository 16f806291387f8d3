#include "pmukit/ibs/stream/data_namer.h"

#include <algorithm>
#include <utility>

namespace pmukit::ibs::internal {

std::vector<const DataType*> DataNamer::TypesNamed(std::string_view name) {
  std::unique_lock lock(mutex_);
  const std::set<MappedBinary> binaries = loaded_;
  lock.unlock();
  std::vector<const DataType*> types;
  for (const MappedBinary& binary : binaries) {
    const std::shared_ptr<BinaryData> data = Load(&binary);
    for (const DataType* const found : data->TypesNamed(name)) {
      const DataType* const type = Intern(found);
      if (std::ranges::count(types, type) == 0) types.push_back(type);
    }
  }
  return types;
}

std::shared_ptr<BinaryData> DataNamer::Load(const MappedBinary* mapped) {
  if (mapped == nullptr || mapped->binary.kind != Binary::Kind::kFile) {
    return std::make_shared<BinaryData>();
  }
  std::shared_ptr<BinaryNames> names = namer_.Load(mapped);
  BinaryData* const data = names->data();
  if (data == nullptr) return std::make_shared<BinaryData>();
  const std::lock_guard lock(mutex_);
  loaded_.insert(*mapped);
  return {std::move(names), data};
}

const std::string* DataNamer::Intern(std::string_view text) {
  return text.empty() ? nullptr : namer_.names().Intern(text);
}

const DataType* DataNamer::Intern(const DataType* type) {
  return type != nullptr ? types_.Intern(*type) : nullptr;
}

}  // namespace pmukit::ibs::internal
