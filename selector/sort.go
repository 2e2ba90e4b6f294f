package selector

import (
	"cmp"
	"strings"

	"github.com/nodefit/nodefit/selector/catalog"
)

// By returns an order of types for [slices.SortFunc], by a key such as a
// [Metric.Of]. Types for which the key reports false go last in either
// direction, and ties go by name.
func By[K cmp.Ordered](key func(*catalog.InstanceType) (K, bool), descending bool) func(a, b *catalog.InstanceType) int {
	return func(a, b *catalog.InstanceType) int {
		ofA, aHasOne := key(a)
		ofB, bHasOne := key(b)
		order := trueFirst(aHasOne, bHasOne)
		if aHasOne && bHasOne {
			if order = cmp.Compare(ofA, ofB); descending {
				order = -order
			}
		}
		return cmp.Or(order, strings.Compare(a.Name, b.Name))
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
