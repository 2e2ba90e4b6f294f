#!/bin/sh
# Runs each fuzz target of the module in turn, for the given time (default 1m).
set -eu
cd "$(dirname "$0")/.."

git grep -E '^func Fuzz\w+\(' -- '*_test.go' | sed -E 's/^(.*)\/[^/]+:func (Fuzz\w+).*/\1 \2/' |
	while read -r package target; do
		echo "== $package $target"
		# By default Go spends up to a minute shrinking each new input, during which it tries no others.
		go test "./$package" -run '^$' -fuzz "^$target\$" -fuzztime "${1:-1m}" -fuzzminimizetime 100x
	done
