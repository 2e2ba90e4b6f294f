package catalog

import (
	"strconv"
	"strings"
)

// hostNetworkPods are aws-node and kube-proxy, which take no address.
const hostNetworkPods = 2

// podInterfaces is the number of interfaces that the VPC CNI can give to pods:
// those of the default card alone.
func (n Network) podInterfaces() int {
	if n.DefaultCard < 0 || n.DefaultCard >= len(n.Cards) {
		return n.Interfaces
	}
	return n.Cards[n.DefaultCard].Interfaces
}

// BaselineGbps is the bandwidth that all cards together sustain without burst credits.
func (n Network) BaselineGbps() float64 {
	sum := 0.0
	for _, card := range n.Cards {
		sum += card.BaselineGbps
	}
	return sum
}

// AdvertisedGbps is the figure in Performance: 12.5 for "Up to 12.5 Gigabit"
// and 400 for "4x 100 Gigabit". Words such as "Moderate" have none.
func (n Network) AdvertisedGbps() (float64, bool) {
	figure, ok := strings.CutSuffix(strings.TrimPrefix(n.Performance, "Up to "), " Gigabit")
	if !ok {
		return 0, false
	}
	links := 1
	if count, each, ok := strings.Cut(figure, "x"); ok {
		var err error
		if links, err = strconv.Atoi(count); err != nil {
			return 0, false
		}
		figure = strings.TrimSpace(each)
	}
	gbps, err := strconv.ParseFloat(figure, 64)
	return float64(links) * gbps, err == nil
}

// MaxPods is the number of pods that the VPC CNI has addresses for in its
// default mode. It is 0 for a GCE type, where the hardware sets no such limit.
func (t *InstanceType) MaxPods() int { return t.podsWithAddressesPerSlot(1) }

// MaxPodsWithPrefixes is [InstanceType.MaxPods] under prefix delegation, which
// only Nitro types support. It counts addresses: EKS advises far fewer pods.
func (t *InstanceType) MaxPodsWithPrefixes() int {
	if !t.Nitro() {
		return t.MaxPods()
	}
	return t.podsWithAddressesPerSlot(16) // a /28
}

func (t *InstanceType) podsWithAddressesPerSlot(addresses int) int {
	if t.Network.IPv4PerInterface == 0 {
		return 0
	}
	slots := t.Network.podInterfaces() * (t.Network.IPv4PerInterface - 1)
	return slots*addresses + hostNetworkPods
}
