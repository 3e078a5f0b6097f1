#!/usr/bin/env bash
# usage: round-trip.sh FILE.mir [TRIPLE]
# With no passes the file must come back byte for byte, and printed afresh it must be the same to llc.
set -euo pipefail
triple=${2-hexagon}
as_llc_reads() {
  llc-22 -mtriple="$triple" -x mir -run-pass=none -verify-machineinstrs -o -
}
bitopt --passes=none "$1" | cmp - "$1"
as_llc_reads <"$1" >expected.mir
bitopt --passes=none --reprint "$1" | as_llc_reads | diff expected.mir -
bitopt "$1" | as_llc_reads >/dev/null
