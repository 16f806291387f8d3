#ifndef PMUKIT_IBS_TALLY_ACCUMULATORS_H_
#define PMUKIT_IBS_TALLY_ACCUMULATORS_H_

#include <memory>

#include "pmukit/ibs/capture.h"
#include "pmukit/ibs/profile/profile.h"
#include "pmukit/ibs/sharing/sharing_finder.h"
#include "pmukit/ibs/symbols/namer.h"
#include "pmukit/ibs/tally/accumulator.h"

namespace pmukit::ibs::internal {

// What an accumulator may use. All of it must outlive the accumulator.
struct Setup {
  ProfileSums& sums;  // Its last origin is this capture's.
  const Capture& capture;
  Namer& namer;
  size_t workers;
};

// Counts of samples, their times, and notes on what biases them.
std::unique_ptr<Accumulator> TotalsAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> ViewAccumulator(const Setup& setup, ViewResult& result);
std::unique_ptr<Accumulator> TypeAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> StackAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> TimelineAccumulator(const Setup& setup);
std::unique_ptr<Accumulator> SharingAccumulator(const Setup& setup, SharingFinder& finder);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_TALLY_ACCUMULATORS_H_
