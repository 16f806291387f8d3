#ifndef PMUKIT_IBS_ADVICE_PATTERNS_H_
#define PMUKIT_IBS_ADVICE_PATTERNS_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pmukit/ibs/advice/finding.h"
#include "pmukit/ibs/advice/spot.h"
#include "pmukit/ibs/sharing/sharing.h"

namespace pmukit::ibs::internal {

// Spots of one pattern that one change would mend.
struct Trouble {
  const Spot& lead() const { return *spots.front(); }

  const Waiting* waiting = nullptr;
  std::span<const ContendedLine> lines = {};  // The most contended of the capture.
  std::vector<const Spot*> spots = {};        // The costliest first.
  double cost = 0;
};

struct Diagnosis {
  std::string evidence;
  std::vector<Remedy> remedies;    // The best first.
  bool has_threads_sleep = false;  // So the kernel's time may go with it.
};

// A way of using memory that makes a program wait.
struct Pattern {
  std::string_view name;
  bool (*fits)(const Spot&);
  Diagnosis (*diagnose)(const Trouble&);
  // Whether an object's address is known before any of its members is loaded, and no neighbour
  // shares in its lines. The misses on those members then overlap.
  bool members_miss_together = false;
  bool may_need_huge_pages = false;
  // It fills the store buffer, and has loads run again, so other instructions get samples for it.
  bool stalls_others = false;
  bool is_one_trouble = false;  // One change mends all its places.
};

// The first row of the table that fits, or null.
const Pattern* PatternOf(const Spot& spot);

// The rows' functions, in a file for each family of patterns.
bool IsContention(const Spot& spot);
Diagnosis DiagnoseContention(const Trouble& trouble);
bool IsGoCollector(const Spot& spot);
Diagnosis DiagnoseGoCollector(const Trouble& trouble);
bool IsGoCopy(const Spot& spot);
Diagnosis DiagnoseGoCopy(const Trouble& trouble);
bool IsChain(const Spot& spot);
Diagnosis DiagnoseChain(const Trouble& trouble);
bool IsStride(const Spot& spot);
Diagnosis DiagnoseStride(const Trouble& trouble);
bool IsStream(const Spot& spot);
Diagnosis DiagnoseStream(const Trouble& trouble);
bool IsIndirect(const Spot& spot);
Diagnosis DiagnoseIndirect(const Trouble& trouble);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_ADVICE_PATTERNS_H_
