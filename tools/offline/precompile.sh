#!/usr/bin/env bash
# Usage: precompile.sh DIR
# Precompiles the standard headers that Abseil and RE2 read, and prints the rc line that uses them.
# GCC takes DIR/csetjmp.gch for <csetjmp> where the flags match, and otherwise the header itself.
# It must be a header that the sources do not include a second time.
set -euo pipefail
mkdir -p "$1"
printf '#include <%s>\n' algorithm atomic chrono cmath cstddef deque functional iostream map memory \
  mutex optional set sstream string unordered_map variant vector >"$1/all.h"
g++ -xc++-header "$1/all.h" -o "$1/draft" -std=c++17 -O2 -fPIC -pthread -Wvla \
  -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=1 -DNDEBUG
mv "$1/draft" "$1/csetjmp.gch"
# -pthread and -Wvla decide macros, so they must match too. Bazel refuses an outside -I.
echo "build '--per_file_copt=external/(abseil|re2).*[.]cc\$@-pthread,-Wvla,--include-directory=$1,-include,csetjmp'"
