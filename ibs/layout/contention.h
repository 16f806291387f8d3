#ifndef PMUKIT_IBS_LAYOUT_CONTENTION_H_
#define PMUKIT_IBS_LAYOUT_CONTENTION_H_

#include <cstddef>
#include <set>
#include <vector>

#include "pmukit/ibs/layout/struct_model.h"

namespace pmukit::ibs::internal {

// How threads get in each other's way in the objects of one struct. The sets hold fields.
struct Contention {
  // By field. Two teams are written by different threads, so they must not share a line. Team 0 is
  // only read.
  std::vector<size_t> teams;
  // A thread writes these, while another uses one of `disturbed` in the same line.
  std::set<size_t> disturbing;
  std::set<size_t> disturbed;
  std::set<size_t> divided;         // Its own parts or elements disturb each other.
  std::set<size_t> truly_shared;    // Several threads write the same bytes.
  std::set<size_t> across_objects;  // It disturbs a neighbouring object.
  // Some load took a line from another core, or two threads lock the same bytes.
  bool is_proven = false;
};

Contention FindContention(const StructShape& shape, const StructUse& use);

}  // namespace pmukit::ibs::internal

#endif  // PMUKIT_IBS_LAYOUT_CONTENTION_H_
