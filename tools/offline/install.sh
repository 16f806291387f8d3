# shellcheck shell=bash
# Sourced by bazelw and .ci/run: installs what is missing, or says how to.

cache=${PMUKIT_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/pmukit}
bazel_prefix=$cache/bazel-$(<"$(dirname "${BASH_SOURCE[0]}")/../../.bazelversion")

give_up() {
  printf '%s\n' "$@" >&2
  exit 1
}

# Usage: need_debs PACKAGE...
need_debs() {
  command -v dpkg-query >/dev/null ||
    give_up "This script needs Debian. Elsewhere, install Bazel 7 and a C++20 compiler," \
      "and type 'bazel' in place of './bazelw'."
  local package missing=()
  for package; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) && apt-get -qq update && DEBIAN_FRONTEND=noninteractive \
    apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends "${missing[@]}" >/dev/null && return
  give_up "Some Debian packages are missing. Install them, then try again:" \
    "  sudo apt-get update && sudo apt-get install ${missing[*]}"
}

# Usage: need_conda PREFIX PACKAGE...
need_conda() {
  local prefix=$1
  shift
  [[ ! -e $prefix/installed ]] || return 0
  command -v micromamba >/dev/null ||
    give_up "micromamba is needed to install from conda-forge: $*" \
      "Put it on PATH (https://mamba.readthedocs.io, 'Micromamba Installation'), then try again."
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" ||
    give_up "micromamba could not install from conda-forge: $*"
  touch "$prefix/installed"
}

# Usage: need_npm PREFIX FOLDER
# Installs what the lock file in FOLDER names, beside a copy of its files.
need_npm() {
  mkdir -p "$1" && cp "$2"/* "$1" || exit
  ! cmp -s "$1/package-lock.json" "$1/installed" || return 0
  npm ci --prefix "$1" --ignore-scripts --no-audit --no-fund ||
    give_up "npm could not install the packages of $2."
  cp "$1/package-lock.json" "$1/installed"
}

need_bazel() {
  need_conda "$bazel_prefix" "bazel=${bazel_prefix##*-}" buildifier
}
