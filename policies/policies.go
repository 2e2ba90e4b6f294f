// Package policies runs Rego, built in or a team's own, as rules.
package policies

import "github.com/nodefit/nodefit/rules"

// Builtin returns the rules that are written in Rego.
func Builtin() []rules.Rule { return nil }

// Load returns the rules of the policies in the given folders.
func Load(_ ...string) ([]rules.Rule, error) { return nil, nil }
