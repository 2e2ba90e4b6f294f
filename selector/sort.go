package selector

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/selector/catalog"
)

// Sort orders types by a key, such as a [Metric.Of]. Types for which the key
// reports false go last in either direction, and ties go by name.
func Sort[K cmp.Ordered](types []*catalog.InstanceType, key func(*catalog.InstanceType) (K, bool), descending bool) {
	type keyed struct {
		t     *catalog.InstanceType
		key   K
		found bool
	}
	entries := make([]keyed, len(types))
	for i, t := range types {
		entries[i].t = t
		entries[i].key, entries[i].found = key(t)
	}
	slices.SortFunc(entries, func(a, b keyed) int {
		order := 0
		switch {
		case a.found != b.found:
			order = trueFirst(a.found, b.found)
		case a.found && descending:
			order = cmp.Compare(b.key, a.key)
		case a.found:
			order = cmp.Compare(a.key, b.key)
		}
		return cmp.Or(order, strings.Compare(a.t.Name, b.t.Name))
	})
	for i, entry := range entries {
		types[i] = entry.t
	}
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
