#!/usr/bin/env bash
# usage: each-case.sh TEST [--bodies [FLAG...]]
# Gives bitopt each paragraph of TEST that is not a comment, and prints what it says. Every one must fail
# as bad input. With --bodies a paragraph is only the body of a function.
set -euo pipefail
awk -v RS= -v bodies="${2-}" '!/^#/ {
  if (bodies) { gsub(/\n/, "\n  "); $0 = "name: f\nbody: |\n  " $0 }
  print > ("case-" (100 + ++count))
}' "$1"
for case in case-*; do
  status=0
  bitopt "${@:3}" <"$case" 2>&1 || status=$?
  test "$status" = 1
done
