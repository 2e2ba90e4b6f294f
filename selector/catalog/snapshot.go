package catalog

import (
	"bytes"
	"cmp"
	"maps"
	"slices"
	"strings"
)

// Snapshot is the content of a catalog in a form that can be changed and
// written: the way to make a file for [Open].
type Snapshot struct {
	Date    string // YYYY-MM-DD
	Sources []string
	Types   map[string]*InstanceType
	// Names are types known to exist, whether or not Types has their hardware.
	Names []string
	// Offerings says by type name whether a place offers it. An absent type is not known either way.
	Offerings map[Place]map[string]bool
	Prices    map[PriceKey]PriceSheet
}

// PriceKey names one set of prices in a [Snapshot].
type PriceKey struct {
	Region string
	Class  UsageClass
}

// PriceSheet is the hourly price of each type, in US dollars, on one date.
type PriceSheet struct {
	Date   string // YYYY-MM-DD
	Hourly map[string]float64
}

// NewSnapshot returns a snapshot with no data.
func NewSnapshot() *Snapshot {
	return &Snapshot{
		Types:     map[string]*InstanceType{},
		Offerings: map[Place]map[string]bool{},
		Prices:    map[PriceKey]PriceSheet{},
	}
}

// Snapshot returns all that the catalog holds. The types are shared with the
// catalog: replace one rather than change it.
func (c *Catalog) Snapshot() *Snapshot {
	s := NewSnapshot()
	s.Date, s.Sources, s.Names = c.info.Date, slices.Clone(c.info.Sources), slices.Clone(c.bareNames)
	for t := range c.All() {
		s.Types[t.Name] = t
	}
	for _, p := range c.places {
		offered := make(map[string]bool, len(c.rows))
		for i, r := range c.rows {
			if offering := p.offering(i); offering != OfferingUnknown {
				offered[r.name] = offering == Offered
			}
		}
		s.Offerings[p.Place] = offered
	}
	for _, list := range c.prices {
		sheet := PriceSheet{Date: list.Date, Hourly: map[string]float64{}}
		for _, r := range c.rows {
			if price, ok := list.Hourly(r.name); ok {
				sheet.Hourly[r.name] = price
			}
		}
		s.Prices[PriceKey{list.Region, list.Class}] = sheet
	}
	return s
}

// Encode returns the snapshot as a catalog file. Equal snapshots give equal
// bytes. Offerings and prices are kept only for the entries of Types.
func (s *Snapshot) Encode() []byte {
	var file lineWriter
	file.line(formatName, formatVersion)
	file.line(tagDate, s.Date)
	for _, source := range s.Sources {
		file.line(tagSource, source)
	}

	_, columns := encodeType(&InstanceType{Network: Network{Cards: make([]Card, 1)}})
	file.line(append([]string{tagColumns, "name"}, columns...)...)
	names := slices.Sorted(maps.Keys(s.Types))
	for _, name := range names {
		fields, _ := encodeType(s.Types[name])
		file.line(append([]string{tagType, name}, fields...)...)
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(s.Names))) {
		if s.Types[name] == nil {
			file.line(tagName, name)
		}
	}

	s.encodeOfferings(&file, names)
	s.encodePrices(&file, names)
	file.line(tagEnd)
	return file.Bytes()
}

func (s *Snapshot) encodeOfferings(file *lineWriter, names []string) {
	byName := func(a, b Place) int { return cmp.Compare(a.Name, b.Name) }
	for _, p := range slices.SortedFunc(maps.Keys(s.Offerings), byName) {
		offerings := s.Offerings[p]
		offered := newBitset(len(names), func(i int) bool { return offerings[names[i]] })
		unknown := newBitset(len(names), func(i int) bool {
			_, known := offerings[names[i]]
			return !known
		})
		if strings.Trim(string(unknown), "0") == "" {
			unknown = ""
		}
		file.line(tagPlace, p.Name, string(p.Kind), p.Region, string(unknown), string(offered))
	}
}

func (s *Snapshot) encodePrices(file *lineWriter, names []string) {
	if len(names) == 0 {
		return
	}
	byRegionAndClass := func(a, b PriceKey) int {
		return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Class, b.Class))
	}
	for _, key := range slices.SortedFunc(maps.Keys(s.Prices), byRegionAndClass) {
		sheet := s.Prices[key]
		prices := make([]string, len(names))
		for i, name := range names {
			prices[i] = formatFloat(sheet.Hourly[name])
		}
		file.line(tagPrices, key.Region, string(key.Class), sheet.Date, strings.Join(prices, ","))
	}
}

type lineWriter struct{ bytes.Buffer }

// line writes the fields with any separator inside one turned into a space.
func (w *lineWriter) line(fields ...string) {
	for fields[len(fields)-1] == "" {
		fields = fields[:len(fields)-1]
	}
	for i, field := range fields {
		if i > 0 {
			w.WriteByte('\t')
		}
		w.WriteString(strings.Map(func(r rune) rune {
			if r == '\t' || r == '\n' || r == '\r' {
				return ' '
			}
			return r
		}, field))
	}
	w.WriteByte('\n')
}
