package eval

import (
	"regexp"
	"slices"
	"sync"

	"github.com/nodefit/nodefit/internal/read/pulumi/expr"
	"github.com/nodefit/nodefit/internal/read/pulumi/resource"
	"github.com/nodefit/nodefit/internal/tree"
)

// settle makes unknown whatever changed in a resource's inputs after it was made, or a transformation may change.
func (m *machine) settle(r pending) {
	m.at = r.At
	r.Inputs = agreed(r.Inputs, m.toTree(r.inputs, 0))
	transformed := func(node *tree.Node) *tree.Node {
		return &tree.Node{Kind: tree.Unknown, MaybeNull: true, At: node.At, Ref: "transformed", Why: "a transformation may change it" + resource.PreviewAdvice}
	}
	for _, transform := range r.transforms {
		switch m.reachOf(transform) {
		case anyInput:
			r.Inputs = transformed(r.Inputs)
		case labelsAndTaints:
			for i, e := range r.Inputs.Entries {
				if e.Key == "labels" || e.Key == "taints" {
					r.Inputs.Entries[i].Value = transformed(e.Value)
				}
			}
		}
	}
}

// reach is how much of a node group a transformation may change.
type reach uint8

const (
	noInput reach = iota
	labelsAndTaints
	anyInput
)

var (
	nodeSettings = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)instance_?type|ami_?(type|id)|image_?id|(disk|volume|min|max|desired)_?size|launch_?template|` +
			`user_?data|block_?device|scaling_?config|network_?interface|remote_?access|node_?group|eks:`)
	})
	nodeMarks = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)labels|taints`) })
)

// reachOf goes by the words in a transformation and in the functions that it
// calls. Nearly all add tags or set a provider, and name no setting of a node.
func (m *machine) reachOf(transform *value) reach {
	if transform.kind != function {
		return anyInput
	}
	found, ok := m.reaches[transform.closure]
	if ok {
		return found
	}
	start, made := m.mark(), len(m.made)
	m.entered = map[*expr.Func]bool{}
	given := unseen(transform.at, "resource", "")
	m.perhaps(given, func() { m.callWith(transform, transform.at, given) })
	for f := range m.entered {
		if text := f.Range().Text(); nodeSettings().MatchString(text) {
			found = anyInput
		} else if nodeMarks().MatchString(text) {
			found = max(found, labelsAndTaints)
		}
	}
	m.undo(start)
	m.made, m.entered, m.reaches[transform.closure] = m.made[:made], nil, found
	return found
}

// agreed returns the first tree, with whatever differs in the second made unknown.
func agreed(before, after *tree.Node) *tree.Node {
	const why = "the program changes it after the resource is made" + resource.PreviewAdvice
	sameKeys := slices.EqualFunc(before.Entries, after.Entries, func(a, b tree.Entry) bool { return a.Key == b.Key })
	if before.Kind == tree.Unknown && after.Kind == tree.Unknown && before.MaybeNull {
		return before
	}
	if before.Kind != after.Kind || before.Scalar != after.Scalar || before.Ref != after.Ref || before.Open != after.Open || !sameKeys {
		return &tree.Node{
			Kind: tree.Unknown, At: before.At, Why: why, Ref: "changed",
			MaybeNull: before.Kind == tree.Null || after.Kind == tree.Null || before.MaybeNull || after.MaybeNull,
		}
	}
	for i, e := range before.Entries {
		before.Entries[i].Value = agreed(e.Value, after.Entries[i].Value)
	}
	return before
}
