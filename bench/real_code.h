#ifndef PMUKIT_BENCH_REAL_CODE_H_
#define PMUKIT_BENCH_REAL_CODE_H_

#include <cstddef>
#include <string>

namespace pmukit::bench {

// A synthetic IBS capture of real binaries: the C++ library, and bench/regex_library.cc with its
// DWARF. Its samples fall on tens of thousands of places, and have call chains. Both binaries
// change only with the compiler, as the gate's baseline does.
std::string RecordRealCode(size_t samples);

// A synthetic capture whose samples go round the instructions that load from memory in
// bench/regex_library.cc, built with -O2. So all its functions have to be analysed.
std::string RecordRealLoads(size_t samples);

}  // namespace pmukit::bench

#endif  // PMUKIT_BENCH_REAL_CODE_H_
