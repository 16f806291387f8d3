#ifndef PMUKIT_IBS_EXPORT_PARQUET_ROWS_H_
#define PMUKIT_IBS_EXPORT_PARQUET_ROWS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/container/node_hash_map.h"
#include "pmukit/common/parquet/batch.h"
#include "pmukit/ibs/export/export.h"
#include "pmukit/ibs/export/parquet_schema.h"
#include "pmukit/ibs/profile/name_pool.h"
#include "pmukit/ibs/stream/placer.h"

namespace pmukit::ibs::internal {

// Counts of rows that lack something that the user would expect.
struct RowGaps {
  void operator+=(const RowGaps& other) {
    without_host += other.without_host;
    without_build_id += other.without_build_id;
    out_of_range += other.out_of_range;
  }

  uint64_t without_host = 0;
  uint64_t without_build_id = 0;  // Though their code has an offset.
  uint64_t out_of_range = 0;      // Their time or period does not fit a signed number.
};

// One worker's way from samples to rows. Its arguments must outlive it, and its texts last as long
// as the SampleStream whose pool `names` is.
class alignas(64) ParquetRows {
 public:
  ParquetRows(const ParquetSchema& schema, const ParquetOptions& options, NamePool& names);

  // Replaces the batch.
  void Fill(const Placer& placer);

  const parquet::Batch& batch() const { return batch_; }
  const RowGaps& gaps() const { return gaps_; }

 private:
  struct BinaryTexts {
    const char* path;
    const char* build_id;
  };
  // There can be millions, read at random, so each lies in one cache line.
  struct alignas(32) Code {
    static constexpr uint64_t kNoOffset = UINT64_MAX;

    const char* symbol;
    const char* line;
    const BinaryTexts* binary;
    uint64_t offset;
  };

  const char* Kept(std::string_view text);
  void LearnNames(const Placer& placer);
  void SetSharedColumns(const TrackedBatch& tracked);
  void SetRows(const Placer& placer);
  void SetCallChains(const Placer& placer);

  const ParquetSchema& schema_;
  const ParquetOptions& options_;
  NamePool& names_;
  parquet::Batch batch_;
  RowGaps gaps_;

  std::vector<const char*> labels_;
  std::vector<const char*> events_;
  std::vector<const char*> threads_;  // By context.
  std::vector<Code> codes_;           // By place.
  absl::node_hash_map<const MappedBinary*, BinaryTexts> binaries_;
};

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_EXPORT_PARQUET_ROWS_H_
