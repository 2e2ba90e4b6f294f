package query

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/selector"
	"github.com/nodefit/nodefit/selector/catalog"
	"github.com/nodefit/nodefit/selector/image"
)

// Query is a checked set of filters, and what they apply to.
type Query struct {
	Catalog *catalog.Catalog
	Cloud   catalog.Cloud
	Region  string // "" for every region
	Zones   []string
	// Class is Spot if --usage-class names that alone, and otherwise OnDemand.
	Class catalog.UsageClass
	// Image is what --ami-type or --os says, or the zero value.
	Image image.Image
	// Filters are named as the user wrote them. A caller may add its own.
	Filters []selector.Filter
	// Notes are for standard error.
	Notes []string

	customTypes []*catalog.InstanceType // GCE types that the user named and no table lists
}

// Query checks the parsed flags and returns their query.
func (f *Flags) Query(c *catalog.Catalog) (*Query, error) {
	q := &Query{Catalog: c, Cloud: catalog.Cloud(strings.ToLower(cmp.Or(f.cloud, string(catalog.AWS)))), Class: catalog.OnDemand}
	// When nothing matches, the blame falls on a late filter, so those with useful nearest values come late.
	for _, step := range []func(*Query) error{
		f.checkEmpty, f.checkCloud, f.addPatterns, f.addAttributes, f.addFeatures,
		f.addImage, f.addPresets, f.addPlaces, f.addRanges, f.addRatio,
	} {
		if err := step(q); err != nil {
			return nil, err
		}
	}
	return q, nil
}

// Candidates yields the types that the filters choose from, in name order.
func (q *Query) Candidates() iter.Seq[*catalog.InstanceType] {
	if q.Cloud != catalog.GCE {
		return q.Catalog.All()
	}
	types := slices.AppendSeq(slices.Clone(q.customTypes), catalog.AllGCE())
	slices.SortFunc(types, func(a, b *catalog.InstanceType) int { return strings.Compare(a.Name, b.Name) })
	return slices.Values(types)
}

// Select returns the matching types, in name order.
func (q *Query) Select() []*catalog.InstanceType {
	return slices.Collect(q.matches(func(*catalog.InstanceType) bool { return true }))
}

// matches yields the matching types that want accepts. It must not hold on to its argument.
func (q *Query) matches(want func(*catalog.InstanceType) bool) iter.Seq[*catalog.InstanceType] {
	keep := func(t *catalog.InstanceType) bool { return selector.Matches(t, q.Filters...) && want(t) }
	if q.Cloud != catalog.GCE {
		return q.Catalog.Where(keep)
	}
	return func(yield func(*catalog.InstanceType) bool) {
		for t := range q.Candidates() {
			if keep(t) && !yield(t) {
				return
			}
		}
	}
}

// Prices returns the prices of that class for the query's region. The error says how to get them.
func (q *Query) Prices(class catalog.UsageClass) (catalog.PriceList, error) {
	if q.Cloud == catalog.GCE {
		return catalog.PriceList{}, errors.New("nodefit has no prices for GCE")
	}
	prices, ok := q.Catalog.Prices(q.Region, class)
	if !ok {
		return prices, fmt.Errorf("the catalog has no %[1]s prices for %[2]s; 'nodefit catalog refresh --region %[2]s' fetches them",
			class, cmp.Or(q.Region, catalog.ReferenceRegion))
	}
	return prices, nil
}

// NotePrices adds the note that labels a price list, once.
func (q *Query) NotePrices(prices catalog.PriceList) {
	note := fmt.Sprintf("%s prices are those of %s on %s", prices.Class, prices.Region, prices.Date)
	if q.Region != "" && q.Region != prices.Region {
		note += fmt.Sprintf("; 'nodefit catalog refresh' fetches those of %s", q.Region)
	}
	if !slices.Contains(q.Notes, note) {
		q.Notes = append(q.Notes, note)
	}
}

func (q *Query) add(name string, filter selector.Filter) {
	q.Filters = append(q.Filters, filter.Named(name))
}

func (q *Query) note(format string, args ...any) {
	q.Notes = append(q.Notes, fmt.Sprintf(format, args...))
}
