// Package selector filters and ranks instance types, and works out how many
// pods they hold.
//
// A [Filter] comes from a [Metric], a [Feature], an [Attribute] or one of the
// functions that return one:
//
//	types := selector.Select(catalog.Embedded().All(),
//		selector.VCPUs.Exactly(16),
//		selector.Memory.AtLeast(64*1024),
//		selector.BareMetal.Is(false),
//	)
//
// When nothing matches, [Explain] says why.
package selector

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/selector/catalog"
	"github.com/nodefit/nodefit/selector/image"
)

// Filter is one condition on instance types.
type Filter struct {
	// Name stands for the filter in explanations.
	Name string
	// Keep reports whether a type meets the condition. It must not hold on to the type.
	Keep func(*catalog.InstanceType) bool

	// nearest, if set, names values of the given types that come close to the condition.
	nearest func([]*catalog.InstanceType) []string
}

// Named returns the filter under another name, such as the user's own spelling.
func (f Filter) Named(name string) Filter {
	f.Name = name
	return f
}

// Select returns the types that every filter keeps, in the order given.
func Select(types iter.Seq[*catalog.InstanceType], filters ...Filter) []*catalog.InstanceType {
	var kept []*catalog.InstanceType
	for t := range types {
		if Matches(t, filters...) {
			kept = append(kept, t)
		}
	}
	return kept
}

// Matches reports whether every filter keeps the type.
func Matches(t *catalog.InstanceType, filters ...Filter) bool {
	for _, f := range filters {
		if !f.Keep(t) {
			return false
		}
	}
	return true
}

// Allow keeps the types whose name one of the patterns matches, anywhere in it.
func Allow(patterns ...*regexp.Regexp) Filter {
	return Filter{Name: "allow " + joinPatterns(patterns), Keep: func(t *catalog.InstanceType) bool {
		return slices.ContainsFunc(patterns, func(p *regexp.Regexp) bool { return p.MatchString(t.Name) })
	}}
}

// Deny drops the types that [Allow] would keep.
func Deny(patterns ...*regexp.Regexp) Filter {
	matches := Allow(patterns...).Keep
	return Filter{Name: "deny " + joinPatterns(patterns), Keep: func(t *catalog.InstanceType) bool { return !matches(t) }}
}

func joinPatterns(patterns []*regexp.Regexp) string {
	texts := make([]string, len(patterns))
	for i, p := range patterns {
		texts[i] = p.String()
	}
	return strings.Join(texts, "|")
}

// OfferedIn keeps the types that are offered in a region, a zone name or a
// zone id. Where the catalog has no data for the place it keeps every type.
func OfferedIn(c *catalog.Catalog, place string) Filter {
	found, known := c.Place(place)
	return Filter{
		Name: "offered in " + place,
		Keep: func(t *catalog.InstanceType) bool { return !known || c.Offering(t.Name, place) == catalog.Offered },
		nearest: func(types []*catalog.InstanceType) []string {
			return slices.DeleteFunc(neighbours(c, found), func(other string) bool {
				return !slices.ContainsFunc(types, func(t *catalog.InstanceType) bool {
					return c.Offering(t.Name, other) == catalog.Offered
				})
			})
		},
	}
}

// neighbours returns the places of the same kind, with the regions of the same continent first.
func neighbours(c *catalog.Catalog, place catalog.Place) []string {
	switch place.Kind {
	case catalog.ZoneName:
		return c.Zones(place.Region)
	case catalog.ZoneID:
		return c.ZoneIDs(place.Region)
	}
	var near, far []string
	continent, _, _ := strings.Cut(place.Name, "-")
	for _, region := range c.Regions() {
		if strings.HasPrefix(region, continent+"-") {
			near = append(near, region)
		} else {
			far = append(far, region)
		}
	}
	return append(near, far...)
}

// FitsImage keeps the types against which the image has no [image.Misfit].
func FitsImage(img image.Image) Filter {
	return Filter{Name: "image " + img.Name, Keep: func(t *catalog.InstanceType) bool { return img.Misfit(t) == image.Fits }}
}

// FitsOS keeps the types that one of EKS's images of that OS fits. Ubuntu's
// come without accelerator drivers; any other Linux may have them.
func FitsOS(os image.OS) Filter {
	f := Filter{Keep: func(t *catalog.InstanceType) bool {
		_, ok := image.Pick(os, t)
		return ok
	}}
	switch os {
	case image.Ubuntu:
		f = FitsImage(image.Image{OS: os, Drivers: image.NoDrivers})
	case image.OtherLinux, "":
		f = FitsImage(image.Image{OS: os})
	}
	return f.Named("os " + string(os))
}
