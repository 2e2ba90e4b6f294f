package emit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/nodefit/nodefit/internal/query"
	"github.com/nodefit/nodefit/selector/catalog"
)

// place sets the region and zones. Where the tool needs a zone and the user
// named none, it takes the first that offers every type.
func (g *group) place(tool Tool, q *query.Query) error {
	if g.GCE {
		g.Region, g.Zones = "us-central1", []string{"us-central1-a"}
		return nil
	}
	g.Region = q.Region
	for _, zone := range q.Zones {
		place, _ := q.Catalog.Place(zone)
		g.Region = cmp.Or(g.Region, place.Region)
		if place.Kind == catalog.ZoneID {
			g.ZoneIDs = append(g.ZoneIDs, zone)
		} else {
			g.Zones = append(g.Zones, zone)
		}
	}
	g.Region = cmp.Or(g.Region, catalog.ReferenceRegion)
	switch {
	case g.EFA && len(q.Zones) > 1:
		return errors.New("EFA traffic cannot leave its zone; give --availability-zones one zone")
	case g.ZoneIDs != nil && (tool == Eksctl || tool == Kops):
		return fmt.Errorf("it takes zone names, and only your account knows the name of %s", g.ZoneIDs[0])
	case len(q.Zones) > 0:
		return nil
	case tool == Kops, g.EFA && (tool == Eksctl || tool == Karpenter):
		g.Zones = []string{g.firstZone(q.Catalog)}
	}
	return nil
}

func (g *group) firstZone(c *catalog.Catalog) string {
	for _, zone := range c.Zones(g.Region) {
		if !slices.ContainsFunc(g.types, func(t *catalog.InstanceType) bool { return c.Offering(t.Name, zone) == catalog.NotOffered }) {
			return zone
		}
	}
	return g.Region + "a"
}
