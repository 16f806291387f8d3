#!/usr/bin/env bash
# Usage: package.sh OUTPUT FILE...
# Packs the commands, examples, manual and completion into a .tar.gz or a .deb, the same bytes each time.
set -euo pipefail
output=$1
shift
here=$(dirname "$0")
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
umask 022
chmod 755 "$stage"
[[ $output == *.deb ]] && prefix=$stage/usr || prefix=$stage/pmukit

install -Dm644 "$here/NOTICE" "$prefix/share/doc/pmukit/copyright"
for file; do
  name=${file##*/}
  case $file in
    */tools/pmukit*)
      install -Dsm755 "$file" "$prefix/bin/$name"
      install -Dm644 "$here/completion.bash" "$prefix/share/bash-completion/completions/$name"
      ;;
    */tools/reference/commands)
      mkdir -p "$prefix"/share/{man/man1,zsh/vendor-completions,fish/vendor_completions.d}
      "$file" zsh >"$prefix/share/zsh/vendor-completions/_pmukit"
      "$file" fish >"$prefix/share/fish/vendor_completions.d/pmukit.fish"
      "$file" man >"$prefix/share/man/man1/pmukit.1"
      for family in aie cell ebb ibs; do
        "$file" man $family >"$prefix/share/man/man1/pmukit-$family.1"
        ln -s pmukit.fish "$prefix/share/fish/vendor_completions.d/pmukit-$family.fish"
      done
      ;;
    */libpmukit-heap.so) install -Dsm644 "$file" "$prefix/lib/pmukit/$name" ;;
    *_test.cc) ;;
    */licences.txt) cat "$file" >>"$prefix/share/doc/pmukit/copyright" ;;
    *examples/*) install -Dm644 "$file" "$prefix/share/pmukit/examples/${file##*examples/}" ;;
    *docs/*) install -Dm644 "$file" "$prefix/share/doc/pmukit/docs/$name" ;;
    *README.md | *CHANGELOG.md) install -Dm644 "$file" "$prefix/share/doc/pmukit/$name" ;;
  esac
done
ln -s ../../pmukit/examples "$prefix/share/doc/pmukit/examples" # For the manual's links.

if [[ $output != *.deb ]]; then
  tar -C "$stage" --sort=name --mtime=@0 --owner=0 --group=0 --numeric-owner -cf - pmukit | gzip -n >"$output"
  exit
fi
version=$("$prefix/bin/pmukit" --version)
mkdir "$stage/DEBIAN"
cat >"$stage/DEBIAN/control" <<END
Package: pmukit
Version: ${version#* }
Architecture: $(dpkg --print-architecture)
Maintainer: The pmukit project
Section: devel
Priority: optional
Depends: libc6 (>= 2.36), libstdc++6 (>= 12), libdw1, libelf1, liblzma5, zlib1g
Description: set up hardware performance monitors, and decode what they record
 Commands for AMD IBS, the AMD AI Engine, the Cell Broadband Engine and POWER
 Event-Based Branches.
END
SOURCE_DATE_EPOCH=1 dpkg-deb --root-owner-group -Zgzip --build "$stage" "$output" >/dev/null
