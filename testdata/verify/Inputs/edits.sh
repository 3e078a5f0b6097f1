# shellcheck shell=bash
# `source edits.sh FILE` defines a check for each verdict. Each takes a sed script, which makes the rewritten
# form of FILE, and then any flags for `bitopt verify`. The output is left in verdict.txt.

original=$1

verdict() {
    local wanted=$1 summary=$2 status=0
    sed -e '/^#/d' -e "$3" "$original" > after.mir
    bitopt verify "$original" after.mir "${@:4}" > verdict.txt || status=$?
    if [ "$status" != "$wanted" ] || ! grep -q "^$summary" verdict.txt; then
        echo "after '$3', expected '$summary' and status $wanted, but got status $status:" >&2
        cat verdict.txt >&2
        return 1
    fi
}

proved() { verdict 0 '1 proved' "$@"; }

undecided() { verdict 4 '0 proved, 0 differ, 1 undecided' "$@"; }

# The inputs that are printed must show the difference.
differs() {
    local replay
    verdict 3 '0 proved, 1 differ' "$@"
    replay=$(sed -n 's/^  replay: bitopt run FILE//p' verdict.txt)
    xargs bitopt run "$original" <<< "$replay" > before.txt || true
    xargs bitopt run after.mir <<< "$replay" > after.txt || true
    ! cmp -s before.txt after.txt
}

# The checks below are for files that spell out both forms: lines that end in `; old` go, and those that start
# with `; new` come in.
spelled='/ ; old$/d; s/; new //'

all_proved() {
    verdict 0 "$(grep -c '^name:' "$original") proved, 0 differ, 0 undecided, 0 unchanged" "$spelled"
}

# Takes a verdict, a function, and a sed script that spoils its new form.
near_miss() { "$1" "$spelled; /^name: $2\$/,/^\.\.\./{$3}" --function "$2"; }
