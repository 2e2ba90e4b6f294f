package catalog

import (
	"fmt"
	"strings"
	"sync"
)

// ReferenceRegion is the region whose on-demand prices stand in for a region that has none.
const ReferenceRegion = "us-east-1"

// PriceList holds the hourly Linux prices, in US dollars, of one region and
// usage class on one date. The zero value has no prices.
type PriceList struct {
	Region string
	Class  UsageClass
	Date   string // YYYY-MM-DD

	catalog *Catalog
	column  func() ([]float64, error) // by row; 0 where there is no price
}

// Prices returns the prices for a region, or for [ReferenceRegion] if region is
// empty. Where a region has no on-demand prices it returns those of
// ReferenceRegion, so label prices with the list's own Region. Spot prices
// differ too much between regions for that.
func (c *Catalog) Prices(region string, class UsageClass) (PriceList, bool) {
	var standIn PriceList
	for _, list := range c.prices {
		switch {
		case list.Class != class:
		case list.Region == region:
			return list, true
		case list.Region == ReferenceRegion && (class == OnDemand || region == ""):
			standIn = list
		}
	}
	return standIn, standIn.catalog != nil
}

// PriceLists returns every price list, by region and class.
func (c *Catalog) PriceLists() []PriceList { return append([]PriceList(nil), c.prices...) }

// Hourly returns the price of a type. A missing price is never 0 and true.
func (l PriceList) Hourly(typeName string) (float64, bool) {
	if l.catalog == nil {
		return 0, false
	}
	i, ok := l.catalog.index(typeName)
	column, err := l.column()
	if !ok || err != nil {
		return 0, false
	}
	return column[i], column[i] > 0
}

// Len is the number of types that have a price.
func (l PriceList) Len() int {
	if l.catalog == nil {
		return 0
	}
	column, _ := l.column() // Open has reported any error
	n := 0
	for _, price := range column {
		if price > 0 {
			n++
		}
	}
	return n
}

// String labels the prices, as in "on-demand, us-east-1, 2026-07-06".
func (l PriceList) String() string { return fmt.Sprintf("%s, %s, %s", l.Class, l.Region, l.Date) }

// priceColumn decodes a comma-separated price for each row, on first use.
func (c *Catalog) priceColumn(text string, line int) func() ([]float64, error) {
	return sync.OnceValues(func() ([]float64, error) {
		column := make([]float64, 0, len(c.rows))
		for field := range strings.SplitSeq(text, ",") {
			price, ok := parseFloat(field)
			if !ok {
				return nil, c.damaged(line, fmt.Errorf("%q is not a price", field))
			}
			column = append(column, price)
		}
		if len(column) != len(c.rows) {
			return nil, c.damaged(line, fmt.Errorf("%d prices for %d types", len(column), len(c.rows)))
		}
		return column, nil
	})
}
