#ifndef PMUKIT_TESTS_PERF_PEER_H_
#define PMUKIT_TESTS_PERF_PEER_H_

#include <string>

// Comparisons with Linux perf: the one on PATH, or the program that PMUKIT_PERF names.
namespace pmukit {

std::string Perf();

// Expects `ibs dump`, in that perf's wording, to equal the same lines of `perf report -D`.
void ExpectDumpEqualsPerf(const std::string& path);

// Expects the reader to deliver the samples that `perf report -D` shows, in the same order and with
// the same time, offset, size, thread and IP.
void ExpectSamplesEqualPerf(const std::string& path);

// Expects the reader to group the CPUs as `perf report --header-only -I` does. Returns the number
// of nodes and CCXs that perf shows.
int ExpectTopologyEqualsPerf(const std::string& path);

}  // namespace pmukit

#endif  // PMUKIT_TESTS_PERF_PEER_H_
