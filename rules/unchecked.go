package rules

import (
	"cmp"
	"slices"

	"github.com/nodefit/nodefit/nodegroup"
)

// gapSet gathers what went unchecked: one entry for each field and reason of a
// group, with all the rules that it held back.
type gapSet struct {
	rules   map[string]*Rule
	entries map[gapKey]*Unchecked
}

type gapKey struct {
	group, field, reason string
	at                   nodegroup.Range
}

func newGapSet(rules map[string]*Rule) *gapSet {
	return &gapSet{rules: rules, entries: map[gapKey]*Unchecked{}}
}

func (s *gapSet) add(group *nodegroup.Group, gaps []nodegroup.Gap) {
	for _, gap := range gaps {
		enabled := slices.DeleteFunc(slices.Clone(gap.Rules), func(id string) bool { return s.rules[id] == nil })
		if len(gap.Rules) > 0 && len(enabled) == 0 {
			continue
		}
		key := gapKey{group.Name, gap.Field, cmp.Or(gap.Reason, "the files do not give its value"), group.At.Or(gap.At)}
		entry, ok := s.entries[key]
		if !ok {
			at := Locate(gap.At.Or(group.At))
			entry = &Unchecked{Group: group.Name, File: at.File, Line: at.Line, Field: gap.Field, Reason: key.reason, Rules: []string{}}
			s.entries[key] = entry
		}
		entry.Rules = append(entry.Rules, enabled...)
	}
}

func (s *gapSet) sorted() []Unchecked {
	all := make([]Unchecked, 0, len(s.entries))
	for _, entry := range s.entries {
		slices.Sort(entry.Rules)
		entry.Rules = slices.Compact(entry.Rules)
		all = append(all, *entry)
	}
	slices.SortFunc(all, func(a, b Unchecked) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Group, b.Group), cmp.Compare(a.Field, b.Field), cmp.Compare(a.Reason, b.Reason),
		)
	})
	return all
}
