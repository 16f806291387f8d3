#!/usr/bin/env bash
# Prints the instructions that pmukit and paflib run for each event-based branch, in one guest.
# peers.py runs it, in its runfiles.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$scratch"/{lists/partial,cache/archives/partial,include,programs}
touch "$scratch/status"

# The package exists only for ppc64el. The system's apt state is not touched.
apt=(apt-get -qq -o "Dir::State::lists=$scratch/lists" -o "Dir::State::status=$scratch/status"
  -o "Dir::Cache=$scratch/cache" -o "APT::Sandbox::User=$(id -un)"
  -o APT::Architecture=ppc64el -o APT::Architectures=ppc64el)
(cd "$scratch" && "${apt[@]}" update && "${apt[@]}" download libpaf-dev && dpkg -x libpaf-dev_*.deb paf)

cp -L bench/guest_programs/* "$scratch/programs"
ln -s "$BUILD_WORKSPACE_DIRECTORY" "$scratch/include/pmukit"
powerpc64le-linux-gnu-g++ -std=c++20 -O2 -static -I "$scratch/include" bench/ebb_paflib_cost.cc \
  "$scratch"/paf/usr/lib/*/libpaf-ebb.a -o "$scratch/programs/ebb_paflib_cost"
tools/ppc64le/guest.sh power9 "$scratch/programs" ebb_cost ebb_paflib_cost | grep -E '^COST'
