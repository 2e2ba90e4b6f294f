// Package rules judges node groups. It holds the rule and finding types, the
// engine, and the rules that are written in Go.
package rules

import (
	"context"

	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/catalog"
)

// Rule is one kind of fault. Its declaration feeds the engine, `nodefit
// explain`, the manual and SARIF.
type Rule struct {
	ID string
	// Severity is the usual one. Explanation names the circumstances that change it.
	Severity nodegroup.Severity
	// Summary is one line that names the fault.
	Summary string
	// Explanation is Markdown: what goes wrong, why, and what to do.
	Explanation string
	Engine      Engine
	// Custom marks a team's own policy.
	Custom bool
	// Fixable says that some of the rule's findings come with a fix.
	Fixable bool
	// Bad has the fault and Good is its correction. Tests run both.
	Bad, Good Example
	// Links lead to the upstream sources of the rule.
	Links []string
	// Check judges one group. It is nil for a rule whose faults only readers can
	// see; theirs are reported under any rule.
	Check func(*Pass)
}

// Engine is the language of a rule.
type Engine string

// The languages.
const (
	Go   Engine = "go"
	Rego Engine = "rego"
)

// Example is a complete file that nodefit can check.
type Example struct {
	// File is its name, such as "cluster.yaml".
	File string
	Text string
}

// Pass is the checking of one group.
type Pass struct {
	Context context.Context
	Group   *nodegroup.Group
	Catalog *catalog.Catalog
	// Namesake is an earlier group of the same scope and environment with the same UniqueName, or nil.
	Namesake *nodegroup.Group

	rule     *Rule
	problems []nodegroup.Problem
	gaps     []nodegroup.Gap
	failures []Failure
	shared   map[any]any
}

// Report records a fault of the current rule.
func (p *Pass) Report(problem nodegroup.Problem) {
	problem.Rule = p.rule.ID
	p.problems = append(p.problems, problem)
}

// Unchecked records that the current rule could not decide, because a field is
// unknown. The field is named as in the input of policies.
func (p *Pass) Unchecked(field string, origin nodegroup.Origin) {
	p.gaps = append(p.gaps, nodegroup.Gap{At: origin.At, Field: field, Reason: origin.Why, Rules: []string{p.rule.ID}})
}

// Fail records that the current rule itself went wrong, which ends the run with exit code 2.
func (p *Pass) Fail(err error) {
	at := Locate(p.Group.At)
	p.failures = append(p.failures, Failure{File: at.File, Line: at.Line, Message: err.Error()})
}

// Shared returns what derive makes of the group, made once for all rules. The
// type of the result is its key.
func Shared[T any](p *Pass, derive func(*Pass) T) T {
	key := (*T)(nil)
	value, ok := p.shared[key].(T)
	if !ok {
		value = derive(p)
		p.shared[key] = value
	}
	return value
}

// need returns a value if it is known or defaulted, and counts an unknown one as
// unchecked. A rule asks for a value only once its verdict turns on it.
func need[T any](p *Pass, field string, v nodegroup.Value[T]) (T, bool) {
	if v.IsUnknown() {
		p.Unchecked(field, v.Origin)
	}
	return v.Get()
}

// needItems returns the known items of a list and whether they are all of it,
// and counts the rest as unchecked.
func needItems[T any](p *Pass, field string, list nodegroup.List[T]) ([]nodegroup.Value[T], bool) {
	all, _ := need(p, field, list)
	for _, item := range all {
		need(p, field, item)
	}
	return nodegroup.Items(list)
}
