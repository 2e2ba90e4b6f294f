package catalog

import (
	"sort"
	"strings"
)

// Offering says whether a type can be launched in a place.
type Offering uint8

// A catalog cannot tell if it has no hardware for the type, or no data for the
// place that is as new as the type.
const (
	OfferingUnknown Offering = iota
	Offered
	NotOffered
)

// PlaceKind tells regions from the two ways of naming a zone.
type PlaceKind string

// AWS shuffles zone names between accounts; zone ids are the same for all.
const (
	Region   PlaceKind = "region"  // us-east-1
	ZoneName PlaceKind = "zone"    // us-east-1a
	ZoneID   PlaceKind = "zone-id" // use1-az1
)

// Place is a region or a zone for which a catalog has offerings.
type Place struct {
	Name   string
	Kind   PlaceKind
	Region string // for a region, its own name
}

type place struct {
	Place
	offered bitset // by row
	unknown bitset // the types added since the place was last fetched; empty if none
}

func (p *place) offering(row int) Offering {
	switch {
	case p.offered.has(row):
		return Offered
	case p.unknown != "" && p.unknown.has(row):
		return OfferingUnknown
	}
	return NotOffered
}

// Offering says whether the type is offered in a region, a zone name or a zone id.
func (c *Catalog) Offering(typeName, placeName string) Offering {
	i, known := c.index(typeName)
	p := c.place(placeName)
	if !known || p == nil {
		return OfferingUnknown
	}
	return p.offering(i)
}

// Place returns the region, zone name or zone id, if the catalog has offerings for it.
func (c *Catalog) Place(name string) (Place, bool) {
	if p := c.place(name); p != nil {
		return p.Place, true
	}
	return Place{}, false
}

// Regions returns the regions for which the catalog has offerings, in order.
func (c *Catalog) Regions() []string {
	return c.placeNames(func(p Place) bool { return p.Kind == Region })
}

// Zones returns the zone names of a region, in order.
func (c *Catalog) Zones(region string) []string {
	return c.placeNames(func(p Place) bool { return p.Kind == ZoneName && p.Region == region })
}

// ZoneIDs returns the zone ids of a region, in order. They do not pair up with [Catalog.Zones].
func (c *Catalog) ZoneIDs(region string) []string {
	return c.placeNames(func(p Place) bool { return p.Kind == ZoneID && p.Region == region })
}

func (c *Catalog) placeNames(keep func(Place) bool) []string {
	var names []string
	for _, p := range c.places {
		if keep(p.Place) {
			names = append(names, p.Name)
		}
	}
	return names
}

func (c *Catalog) place(name string) *place {
	i := sort.Search(len(c.places), func(i int) bool { return c.places[i].Name >= name })
	if i == len(c.places) || c.places[i].Name != name {
		return nil
	}
	return &c.places[i]
}

// bitset is a string of hex digits, four bits to each, lowest bit first.
type bitset string

const hexDigits = "0123456789abcdef"

func newBitset(size int, has func(int) bool) bitset {
	digits := make([]byte, bitsetLen(size))
	for i := range size {
		if has(i) {
			digits[i/4] |= 1 << (i % 4)
		}
	}
	for i, d := range digits {
		digits[i] = hexDigits[d]
	}
	return bitset(digits)
}

func bitsetLen(size int) int { return (size + 3) / 4 }

func (b bitset) holds(size int) bool {
	return len(b) == bitsetLen(size) && strings.Trim(string(b), hexDigits) == ""
}

func (b bitset) has(i int) bool {
	digit := b[i/4] - '0'
	if digit > 9 {
		digit -= 'a' - '0' - 10
	}
	return digit&(1<<(i%4)) != 0
}
