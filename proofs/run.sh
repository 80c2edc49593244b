#!/bin/sh
# Each step asks z3 for a counterexample, and there must be none. Its twin differs by one wrong
# rule and must have one, which shows that the question can be answered either way.
set -eu
cd "$(dirname "$0")"

fail() { echo "$1" >&2; exit 1; }
commands() { grep -v -e '^;' -e :status "$1"; }

[ "$(grep -h --exclude='*.twin.smt2' 'define-fun golden' ./*.smt2 | sort -u | wc -l)" = 1 ] ||
    fail "the steps do not all define the same rule"

for step in *.smt2; do
    case $step in *.twin.smt2) continue ;; esac
    twin=${step%.smt2}.twin.smt2
    [ "$(commands "$twin" | grep -cvxF "$(commands "$step")")" = 1 ] ||
        fail "$twin must differ from $step in one line"
    [ "$(z3 -T:60 "$step")" = unsat ] || fail "$step is not proved"
    [ "$(z3 -T:60 "$twin")" = sat ] || fail "$twin has no counterexample"
    echo "$step: proved, and its twin refuted"
done
