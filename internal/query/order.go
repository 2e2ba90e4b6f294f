package query

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/nodefit/nodefit/internal/suggest"
	"github.com/nodefit/nodefit/selector"
	"github.com/nodefit/nodefit/selector/catalog"
)

const (
	flagSortBy        = "sort-by"
	flagSortDirection = "sort-direction"
	flagMaxResults    = "max-results"

	byName          = "name"
	byOnDemandPrice = "on-demand-price"
	bySpotPrice     = "spot-price"
)

var directions = []string{"asc", "ascending", "desc", "descending"}

// Order holds the flags that sort and cut a result.
type Order struct {
	By         string
	Direction  string
	MaxResults int // 0 for all
}

// AddOrderFlags declares --sort-by, --sort-direction and --max-results on a set.
func AddOrderFlags(set *pflag.FlagSet) *Order {
	o := &Order{}
	set.StringVar(&o.By, flagSortBy, byName, "sort `key`: name, on-demand-price, spot-price or any range below")
	set.StringVar(&o.Direction, flagSortDirection, "asc", "`direction`: asc or desc")
	set.IntVar(&o.MaxResults, flagMaxResults, 20, "show the first `N` types; 0 shows all")
	return o
}

// Apply sorts the types in place and returns those to show. It notes on the query what it left out.
func (o *Order) Apply(q *Query, types []*catalog.InstanceType) ([]*catalog.InstanceType, error) {
	if o.MaxResults < 0 {
		return nil, fmt.Errorf("--%s takes 0 or more, not %d", flagMaxResults, o.MaxResults)
	}
	if err := o.sort(q, types); err != nil {
		return nil, err
	}
	if o.MaxResults == 0 || len(types) <= o.MaxResults {
		return types, nil
	}
	where := ""
	if q.Region != "" {
		where = " in " + q.Region
	}
	q.note("showing %d of %d types%s; --%s 0 shows all", o.MaxResults, len(types), where, flagMaxResults)
	return types[:o.MaxResults], nil
}

func (o *Order) sort(q *Query, types []*catalog.InstanceType) error {
	direction := strings.ToLower(o.Direction)
	if !slices.Contains(directions, direction) {
		return notOneOf(flagSortDirection, o.Direction, directions)
	}
	descending := strings.HasPrefix(direction, "desc")

	by := strings.ToLower(o.By)
	if by == byName {
		by = ".instancetype"
	}
	if text, ok := atPath(textPaths(), by); ok {
		selector.Sort(types, func(t *catalog.InstanceType) (string, bool) { return text(t), text(t) != "" }, descending)
		return nil
	}
	key, err := o.numberKey(q, by)
	if err != nil {
		return err
	}
	selector.Sort(types, key, descending)
	return nil
}

type sortKey = func(*catalog.InstanceType) (float64, bool)

func (o *Order) numberKey(q *Query, by string) (sortKey, error) {
	switch by {
	case byOnDemandPrice, ".ondemandpriceperhour":
		return priceKey(q, catalog.OnDemand)
	case bySpotPrice, ".spotprice":
		return priceKey(q, catalog.Spot)
	case flagPrice, "price":
		return priceKey(q, q.Class)
	}
	if i := slices.IndexFunc(rangeSpecs, func(s spec) bool { return s.name == by }); i >= 0 {
		if q.Cloud == catalog.GCE && !rangeSpecs[i].gce {
			return nil, fmt.Errorf("--cloud gce does not take --%s %s: nodefit has those facts only for EC2", flagSortBy, by)
		}
		return metricKey(selector.Metric(by)), nil
	}
	if key, ok := atPath(numberPaths(), by); ok {
		return key, nil
	}
	if !strings.HasPrefix(by, ".") {
		return nil, notOneOf(flagSortBy, o.By, sortKeyNames())
	}
	paths := slices.Concat(slices.Collect(maps.Keys(numberPaths())), slices.Collect(maps.Keys(textPaths())))
	return nil, fmt.Errorf("--%s: the catalog does not keep the field %s%s", flagSortBy, o.By, suggest.Hint(o.By, paths))
}

func priceKey(q *Query, class catalog.UsageClass) (sortKey, error) {
	prices, err := q.Prices(class)
	if err != nil {
		return nil, fmt.Errorf("--%s: %w", flagSortBy, err)
	}
	q.NotePrices(prices)
	return func(t *catalog.InstanceType) (float64, bool) { return prices.Hourly(t.Name) }, nil
}

// metricKey puts the types that have none of something last, so that sorting
// by GPUs starts with the smallest GPU type.
func metricKey(m selector.Metric) sortKey {
	return func(t *catalog.InstanceType) (float64, bool) {
		value, ok := m.Of(t)
		return value, ok && value > 0
	}
}

func sortKeyNames() []string {
	names := []string{byName, byOnDemandPrice, bySpotPrice}
	for _, s := range rangeSpecs {
		names = append(names, s.name)
	}
	return names
}
