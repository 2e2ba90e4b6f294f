package query

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/config"

	"github.com/nodefit/nodefit/internal/suggest"
	"github.com/nodefit/nodefit/selector"
	"github.com/nodefit/nodefit/selector/catalog"
)

// everyRegion lifts the region that the user's AWS settings would give.
const everyRegion = "all"

func (f *Flags) addPlaces(q *Query) error {
	if q.Cloud == catalog.GCE {
		return nil
	}
	if err := f.addRegion(q); err != nil {
		return err
	}
	for _, zone := range f.zones {
		zone = strings.ToLower(strings.TrimSpace(zone))
		place, ok := q.Catalog.Place(zone)
		switch {
		case !ok || place.Kind == catalog.Region:
			return q.unknownZone(zone)
		case q.Region != "" && place.Region != q.Region:
			return fmt.Errorf("--%s: %s is in %s, not in %s", flagZones, zone, place.Region, q.Region)
		}
		q.Region, q.Zones = place.Region, append(q.Zones, zone)
		q.add(spell(flagZones, zone), selector.OfferedIn(q.Catalog, zone))
	}
	return nil
}

func (f *Flags) addRegion(q *Query) error {
	region := strings.ToLower(f.region)
	name := spell(flagRegion, region)
	if region == "" && len(f.zones) == 0 {
		var origin string
		var err error
		if region, origin, err = configuredRegion(f.profile); err != nil {
			return err
		}
		name = fmt.Sprintf("region %s (from %s)", region, origin)
	}
	regions := q.Catalog.Regions()
	switch {
	case region == "" || region == everyRegion:
	case slices.Contains(regions, region):
		q.Region = region
		q.add(name, selector.OfferedIn(q.Catalog, region))
	case f.region == "":
		q.note("the catalog has no offerings for %s, so these types are those of all regions", name)
	default:
		hint := fmt.Sprintf("; if it is a region, 'nodefit catalog refresh --region %s' fetches them", region)
		if place, isZone := q.Catalog.Place(region); isZone {
			hint = fmt.Sprintf("; that is a zone of %s, and zones go in --%s", place.Region, flagZones)
		}
		return fmt.Errorf("the catalog has no offerings for a region %q%s%s", region, hint, suggest.Hint(region, regions))
	}
	return nil
}

func (q *Query) unknownZone(zone string) error {
	if q.Region != "" {
		known := slices.Concat(q.Catalog.Zones(q.Region), q.Catalog.ZoneIDs(q.Region))
		return fmt.Errorf("--%s: the catalog has no zone %q; in %s it has %s", flagZones, zone, q.Region, strings.Join(known, ", "))
	}
	var known []string
	for _, region := range q.Catalog.Regions() {
		known = slices.Concat(known, q.Catalog.Zones(region), q.Catalog.ZoneIDs(region))
	}
	return fmt.Errorf("--%s: the catalog has no zone %q%s", flagZones, zone, suggest.Hint(zone, known))
}

// configuredRegion returns the region of the user's AWS settings, and where it
// is set. It reads the environment and the config file, and no credentials.
func configuredRegion(profile string) (region, origin string, err error) {
	if profile == "" {
		for _, variable := range []string{"AWS_REGION", "AWS_DEFAULT_REGION"} {
			if region := os.Getenv(variable); region != "" {
				return region, variable, nil
			}
		}
	}
	name := cmp.Or(profile, os.Getenv("AWS_PROFILE"), config.DefaultSharedConfigProfile)
	shared, err := config.LoadSharedConfigProfile(context.Background(), name, func(o *config.LoadSharedConfigOptions) {
		o.ConfigFiles = []string{cmp.Or(os.Getenv("AWS_CONFIG_FILE"), config.DefaultSharedConfigFilename())}
		o.CredentialsFiles = []string{}
	})
	// A profile that is not complete without its credentials gives an error and no region.
	if err != nil && profile != "" {
		return "", "", fmt.Errorf("--%s %s: cannot read its region, so pass --%s: %w", flagProfile, profile, flagRegion, err)
	}
	return shared.Region, "AWS profile " + name, nil
}
