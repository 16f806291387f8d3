#!/usr/bin/env bash
# Usage: guest.sh CPU FOLDER JOB...
# Boots Debian's ppc64el kernel under QEMU, with no network, and prints the guest's console. FOLDER
# holds ppc64le programs, `init` among them, and each JOB is a command line that runs one.
set -euo pipefail
cpu=$1 folder=$2
shift 2
kernel=/usr/lib/debian-installer/images/12/ppc64el/text/debian-installer/ppc64el/vmlinux
if [[ ! -e $kernel || $(qemu-system-ppc64 --version) != *"version 7.2."* ]]; then
  echo "The guest needs Debian 12's debian-installer-12-netboot-ppc64el, cpio and" \
    "qemu-system-ppc (7.2; event-based branches fault under QEMU 10)." >&2
  exit 1
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
root=$scratch/root
mkdir -p "$root"/{bin,lib,proc,tmp}
ln -s lib "$root/lib64"
cp -L "$folder"/* "$root/bin"
cp -L /usr/powerpc64le-linux-gnu/lib/{ld64.so.2,libc.so.6,libm.so.6,libgcc_s.so.1,libstdc++.so.6} "$root/lib"
printf '%s\n' "$@" >"$root/jobs"
(cd "$root" && find . | cpio -o -H newc --quiet) >"$scratch/initrd"

# Branches arrive only with -icount, which makes an instruction a cycle, and with one CPU.
timeout 250 qemu-system-ppc64 -M pseries,x-vof=on,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off \
  -cpu "$cpu" -icount shift=0,sleep=off -m 1G \
  -nic none -nodefaults -display none -serial stdio -no-reboot -kernel $kernel \
  -initrd "$scratch/initrd" -append "console=hvc0 panic=-1 quiet rdinit=/bin/init TERM=dumb" </dev/null | tr -d '\r'
