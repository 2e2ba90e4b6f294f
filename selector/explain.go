package selector

import (
	"iter"
	"slices"

	"github.com/nodefit/nodefit/selector/catalog"
)

// NoMatch says why a set of filters keeps no type.
type NoMatch struct {
	// Last is the filter that removed the last types, when they apply in order.
	Last Obstacle
	// Others are the further filters that one could relax instead, each by itself.
	Others []Obstacle
	// Conflict holds the indexes of filters that no type meets together,
	// although some type meets them all but any one.
	Conflict []int
}

// Obstacle is a filter that stands in the way of a match.
type Obstacle struct {
	Index  int // among the filters given
	Filter Filter
	// Alone reports whether the Blocked types meet every other filter. If not,
	// they meet only those before this one, and relaxing it is not enough.
	Alone   bool
	Blocked []*catalog.InstanceType
	// Nearest are values of the Blocked types, as the filter's flag takes them:
	// for a range, the closest below and above. It is empty for a filter without values.
	Nearest []string
}

// Explain says why [Select] finds nothing. It reports false if something
// matches, or if there are no types to begin with.
func Explain(types iter.Seq[*catalog.InstanceType], filters ...Filter) (NoMatch, bool) {
	all := slices.Collect(types)
	if len(all) == 0 || anyKept(all, filters) {
		return NoMatch{}, false
	}
	last := 0
	for anyKept(all, filters[:last+1]) {
		last++
	}

	why := NoMatch{Conflict: conflict(all, filters[:last+1])}
	for i := range last + 1 {
		o := Obstacle{Index: i, Filter: filters[i]}
		o.Blocked = Select(slices.Values(all), slices.Concat(filters[:i], filters[i+1:])...)
		if o.Alone = len(o.Blocked) > 0; !o.Alone && i == last {
			o.Blocked = Select(slices.Values(all), filters[:last]...)
		}
		if o.Filter.nearest != nil {
			o.Nearest = o.Filter.nearest(o.Blocked)
		}
		switch {
		case i == last:
			why.Last = o
		case o.Alone:
			why.Others = append(why.Others, o)
		}
	}
	return why, true
}

// conflict drops each filter without which there is still no match.
func conflict(types []*catalog.InstanceType, filters []Filter) []int {
	var indexes []int
	var needed []Filter
	for i, f := range filters {
		if anyKept(types, slices.Concat(needed, filters[i+1:])) {
			indexes, needed = append(indexes, i), append(needed, f)
		}
	}
	return indexes
}

func anyKept(types []*catalog.InstanceType, filters []Filter) bool {
	return slices.ContainsFunc(types, func(t *catalog.InstanceType) bool { return Matches(t, filters...) })
}
