package karpenter

import "github.com/nodefit/nodefit/nodegroup"

// pinned reads what the requirements leave of a key that the catalog does not decide.
func pinned(requirements []requirement, key string) nodegroup.List[string] {
	values, from := allowed(requirements, key)
	if doubt := inDoubt(requirements, key); doubt != nil {
		return nodegroup.Maybe[[]nodegroup.Value[string]](*doubt)
	}
	if from == nil {
		return nodegroup.Unset[[]nodegroup.Value[string]](nodegroup.Origin{Name: key})
	}
	items := make([]nodegroup.Value[string], len(values))
	for i, v := range values {
		items[i] = nodegroup.Known(v.text, v.origin)
	}
	origin := from.origin
	origin.Name = from.written
	return nodegroup.Known(items, origin)
}

func (p pool) readPlacement(requirements []requirement) {
	p.Zones = pinned(requirements, keyZone).Else(pinned(requirements, keyZoneID))
	if regions, _ := pinned(requirements, keyRegion).Get(); len(regions) == 1 {
		p.Region = regions[0]
	}
	capacity := pinned(requirements, keyCapacity)
	switch items, _ := capacity.Get(); {
	case capacity.IsUnknown():
		p.Capacity = nodegroup.Maybe[nodegroup.Capacity](capacity.Origin)
	case len(items) == 1 && nodegroup.Is(items[0], spot):
		p.Capacity = nodegroup.Known(nodegroup.Spot, capacity.Origin)
	case len(items) == 1 && nodegroup.Is(items[0], onDemand):
		p.Capacity = nodegroup.Known(nodegroup.OnDemand, capacity.Origin)
	}
}

func inDoubt(requirements []requirement, key string) *nodegroup.Origin {
	for _, r := range requirements {
		if r.doubt != nil && (r.key == key || r.written == "") {
			return r.doubt
		}
	}
	return nil
}
