package rules

import (
	"fmt"
	"slices"
	"testing"

	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/catalog"
)

var engineFile = &nodegroup.File{Path: "main.tf", Text: "group\nsize\ndefault\n"}

// tooBig stands for any rule: it reports a maximum above 3.
var tooBig = Rule{ID: "too-big", Severity: nodegroup.Warning, Check: func(p *Pass) {
	if size, _ := need(p, "maxSize", p.Group.MaxSize); size > 3 {
		p.Report(nodegroup.Problem{Origin: p.Group.MaxSize.Origin, Message: "too big"})
	}
}}

func sized(scope string, environment nodegroup.Environment, size int) *nodegroup.Group {
	return &nodegroup.Group{
		Name: "apps", ID: "apps", Scope: scope, Environment: environment, At: engineFile.Line(1),
		MaxSize: nodegroup.Known(size, nodegroup.Origin{At: engineFile.Line(2), Literal: engineFile.Line(3)}),
	}
}

func runEngine(t *testing.T, rule Rule, subject Subject) *Result {
	t.Helper()
	return Run(t.Context(), []Rule{rule}, catalog.Embedded(), subject)
}

func TestEachFindingAppearsOnce(t *testing.T) {
	dev, prod := nodegroup.Environment{Name: "dev", Of: 2}, nodegroup.Environment{Name: "prod", Of: 2}
	var none nodegroup.Environment
	tests := []struct {
		name             string
		subject          Subject
		wantEnvironments []string
		wantGroups       int
	}{
		{"in all environments", Subject{Groups: []*nodegroup.Group{sized("a", dev, 9), sized("a", prod, 9)}}, []string{""}, 1},
		{"in one environment", Subject{Groups: []*nodegroup.Group{sized("a", dev, 1), sized("a", prod, 9)}}, []string{"prod"}, 1},
		{"of a group that one environment has", Subject{Groups: []*nodegroup.Group{sized("a", prod, 9)}}, []string{"prod"}, 1},
		{"from two roots", Subject{Groups: []*nodegroup.Group{sized("a", none, 9), sized("b", none, 9)}}, []string{""}, 2},
		{"of a shared part", Subject{Groups: []*nodegroup.Group{sized("a", none, 9)}, Parts: []*nodegroup.Group{sized("b", none, 9)}}, []string{""}, 1},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := runEngine(t, tooBig, test.subject)
			var got []string
			for _, finding := range result.Findings {
				got = append(got, finding.Environment)
			}
			if !slices.Equal(got, test.wantEnvironments) || result.Summary.Groups != test.wantGroups {
				t.Errorf("got findings for %q in %d groups", got, result.Summary.Groups)
			}
		})
	}
}

func TestTheReaderCompletesAFinding(t *testing.T) {
	group := sized("a", nodegroup.Environment{}, 9)
	group.Advise("too-big", nodegroup.Remedy{Help: "lower it", Fix: &nodegroup.Fix{}})
	group.Refuses("too-big", "the tool refuses it")

	f := runEngine(t, tooBig, Subject{Groups: []*nodegroup.Group{group}}).Findings[0]
	got := fmt.Sprint(f.Severity, "|", f.Message, "|", f.Help, "|", f.Line, "|", f.Related[0].Line, "|", f.Fixable)
	// The group is not Editable, so the fix is withheld.
	if want := "error|too big; the tool refuses it|lower it|2|3|false"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUnknownIsListedAndNotJudged(t *testing.T) {
	group := sized("a", nodegroup.Environment{}, 9)
	group.MaxSize = nodegroup.Unknown[int](group.MaxSize.Because("var.size has no value"))

	result := runEngine(t, tooBig, Subject{Groups: []*nodegroup.Group{group}})
	if got, want := fmt.Sprint(result.Findings, result.Unchecked), "[] [{apps main.tf 2 maxSize var.size has no value [too-big]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPanicInARuleIsAFailure(t *testing.T) {
	broken := Rule{ID: "broken", Check: func(*Pass) { panic("oops") }}
	result := runEngine(t, broken, Subject{Groups: []*nodegroup.Group{sized("a", nodegroup.Environment{}, 1)}})
	if len(result.Failures) != 1 || result.Failures[0].File != "main.tf" {
		t.Errorf("failures = %v", result.Failures)
	}
}
