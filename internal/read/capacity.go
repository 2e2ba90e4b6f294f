package read

import (
	"github.com/nodefit/nodefit/nodegroup"
)

// SpotIf returns the capacity of a group that buys spot instances, or else on demand.
func SpotIf(spot bool) nodegroup.Capacity {
	if spot {
		return nodegroup.Spot
	}
	return nodegroup.OnDemand
}
