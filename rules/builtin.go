package rules

import "slices"

// Builtin returns the rules that are written in Go.
func Builtin() []Rule {
	all := slices.Concat(bootRules(), statedRules())
	for i := range all {
		all[i].Engine = Go
	}
	return all
}
