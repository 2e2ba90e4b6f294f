// Package change is the language in which a reader says what its tool does with
// an edit. A [Table] lists fields and their outcomes; [Table.Judge] compares two
// versions of a group and looks each difference up.
package change

import (
	"slices"
)

// Effect is what a change does to running nodes once its steps are taken.
type Effect string

// The effects. The zero Effect is for a field that has nothing to do with the nodes.
const (
	Delete       Effect = "delete"         // the group and its nodes go
	Replace      Effect = "replace"        // a new group is made and the old one deleted
	Roll         Effect = "roll"           // the group stays, and its nodes are replaced in turn
	Unknown      Effect = "unknown"        // the files, or what is known of the tool, do not tell
	Create       Effect = "create"         // a group is added
	InPlace      Effect = "in-place"       // no node is replaced, though a resize adds or removes some
	NewNodesOnly Effect = "new-nodes-only" // it is stored, and running nodes are untouched
	NotApplied   Effect = "not-applied"    // nothing happens
)

// Effects returns every effect, worst first.
func Effects() []Effect {
	return []Effect{Delete, Replace, Roll, Unknown, Create, InPlace, NewNodesOnly, NotApplied}
}

// Compare orders effects worst first.
func (e Effect) Compare(other Effect) int {
	return slices.Index(Effects(), e) - slices.Index(Effects(), other)
}

// Outcome is what comes of a change.
type Outcome struct {
	Effect  Effect
	Message string
	// Trap says that the outcome is not what the edit suggests.
	Trap  bool
	Steps []Step
	// IfReplaced stands in for the message, the trap and the steps when another change replaces the group.
	IfReplaced string
}

// Then returns an outcome that the given steps bring about.
func Then(effect Effect, message string, steps ...Step) Outcome {
	return Outcome{Effect: effect, Message: message, Steps: steps}
}

// Trap is Then for an outcome that is not what the edit suggests.
func Trap(effect Effect, message string, steps ...Step) Outcome {
	return Outcome{Effect: effect, Message: message, Steps: steps, Trap: true}
}

// NotListed is the message for a field that no table covers.
const NotListed = "what a change of this field does is not verified"
