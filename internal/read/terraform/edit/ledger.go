package edit

import (
	"slices"
	"sync"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/nodegroup"
)

// Ledger keeps a fix for one group from harming another. Loops, defaults, shared
// templates, callers and environments all let one piece of text serve several
// groups, and it may be edited only if they all want the same edit. The zero
// Ledger is ready, and safe for concurrent use.
type Ledger struct {
	mu    sync.Mutex
	wants map[subject][]*nodegroup.Fix
}

type subject struct {
	rule string
	at   nodegroup.Range
}

// Want records that a group reads the given text, and the fix that it wants of it under a rule, or nil.
func (l *Ledger) Want(rule string, fix *nodegroup.Fix, text ...nodegroup.Range) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.wants == nil {
		l.wants = map[subject][]*nodegroup.Fix{}
	}
	for _, at := range text {
		if !at.IsZero() {
			l.wants[subject{rule, at}] = append(l.wants[subject{rule, at}], fix)
		}
	}
}

// Settle takes from the groups the fixes on which the readers of some text disagree.
func (l *Ledger) Settle(groups []*read.Group) {
	disputed := map[*nodegroup.Fix]bool{}
	for _, fixes := range l.wants {
		if slices.ContainsFunc(fixes, func(fix *nodegroup.Fix) bool { return !sameEdits(fix, fixes[0]) }) {
			for _, fix := range fixes {
				disputed[fix] = true
			}
		}
	}
	for _, g := range groups {
		for i, problem := range g.Problems {
			if disputed[problem.Fix] {
				g.Problems[i].Fix = nil
			}
		}
		for rule, remedy := range g.Remedies {
			if disputed[remedy.Fix] {
				g.Advise(rule, nodegroup.Remedy{Help: remedy.Help})
			}
		}
	}
}

func sameEdits(a, b *nodegroup.Fix) bool {
	return a == b || a != nil && b != nil && slices.Equal(a.Edits, b.Edits)
}
