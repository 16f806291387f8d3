#ifndef PMUKIT_IBS_ANNOTATE_LISTING_ROWS_H_
#define PMUKIT_IBS_ANNOTATE_LISTING_ROWS_H_

#include <cstdint>
#include <string>
#include <vector>

#include "pmukit/ibs/annotate/annotate.h"

namespace pmukit::ibs::internal {

// One row of a listing for people, in text or on a page.
struct ListingRow {
  enum class Kind : uint8_t { kSource, kInstruction, kFolded };

  Kind kind;
  std::string code;
  AnnotatedInstruction figures = {};  // A folded row has the sums of its instructions.
};

// Each source line, and under it the instructions that came from it. If it `folds`, each cold
// stretch of a long function is one row.
std::vector<ListingRow> ListingRowsOf(const AnnotatedFunction& function, bool folds);

// Adds the samples, periods, latency and waiting of `one`.
void AddSums(const AnnotatedInstruction& one, AnnotatedInstruction& sums);

// The largest of its shares of the function's periods and miss latency.
double WeightOf(const AnnotatedFunction& function, const AnnotatedInstruction& one);

// Such as "app.c:12  return p->key;".
std::string SourceRowOf(const AnnotatedInstruction& one);
// Such as "Node.key in nodes". It is empty if no name is known.
std::string DataLabelOf(const AnnotatedInstruction& one);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ANNOTATE_LISTING_ROWS_H_
