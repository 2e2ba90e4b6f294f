package selector

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/selector/catalog"
)

// Workload is a number of like pods, and the nodes' own share beside them.
type Workload struct {
	Pods int
	// Pod is what one pod requests. Its Pods field is not read.
	Pod Resources
	// DaemonSets is what runs on every node. On EKS that is at least two pods,
	// aws-node and kube-proxy.
	DaemonSets Resources
	Node       NodeConfig
	// MinNodes, if above 1, spreads the pods over at least so many nodes.
	MinNodes int
}

// Limit is the resource that runs out first on a node.
type Limit string

// PodLimit is the node's pod count, which as a rule comes from its network card.
const (
	CPULimit    Limit = "cpu"
	MemoryLimit Limit = "memory"
	GPULimit    Limit = "gpus"
	PodLimit    Limit = "pods"
)

// Packing is a workload placed on nodes of one type.
type Packing struct {
	Type  *catalog.InstanceType
	Nodes int
	// PodsPerNode is how many of the workload's pods a node can hold, which may be more than it gets.
	PodsPerNode int
	LimitedBy   Limit
	// Free is what one node has for the workload, after the kubelet and the DaemonSets.
	Free Resources
	// CPUWaste and MemoryWaste are the shares of all nodes' Free that no pod requests, from 0 to 1.
	CPUWaste, MemoryWaste float64
	// HourlyCost is for all the nodes, in US dollars. It holds only if Priced.
	HourlyCost float64
	Priced     bool
}

// Pack places a workload on a type. It reports false if a node cannot hold one
// pod; the packing then has only Type, Free and LimitedBy. The prices may be the zero value.
func Pack(t *catalog.InstanceType, w Workload, prices catalog.PriceList) (Packing, bool) {
	allocatable := Allocatable(t, w.Node)
	p := Packing{Type: t, PodsPerNode: math.MaxInt, Free: Resources{
		MilliCPU:  allocatable.MilliCPU - w.DaemonSets.MilliCPU,
		MemoryMiB: allocatable.MemoryMiB - w.DaemonSets.MemoryMiB,
		GPUs:      allocatable.GPUs - w.DaemonSets.GPUs,
		Pods:      allocatable.Pods - w.DaemonSets.Pods,
	}}
	p.limit(GPULimit, p.Free.GPUs, w.Pod.GPUs)
	p.limit(CPULimit, p.Free.MilliCPU, w.Pod.MilliCPU)
	p.limit(MemoryLimit, p.Free.MemoryMiB, w.Pod.MemoryMiB)
	p.limit(PodLimit, p.Free.Pods, 1)
	if p.PodsPerNode == 0 {
		return p, false
	}

	p.Nodes = max(ceilDiv(w.Pods, p.PodsPerNode), w.MinNodes, 1)
	waste := func(request, free int) float64 {
		if free == 0 {
			return 0
		}
		return 1 - float64(request)*float64(w.Pods)/(float64(free)*float64(p.Nodes))
	}
	p.CPUWaste, p.MemoryWaste = waste(w.Pod.MilliCPU, p.Free.MilliCPU), waste(w.Pod.MemoryMiB, p.Free.MemoryMiB)
	if hourly, ok := prices.Hourly(t.Name); ok {
		// Rounded to the prices' own precision, so that equal costs compare equal.
		p.HourlyCost, p.Priced = math.Round(hourly*float64(p.Nodes)*1e6)/1e6, true
	}
	return p, true
}

// limit lowers PodsPerNode to what one resource allows.
func (p *Packing) limit(resource Limit, free, request int) {
	pods := math.MaxInt
	switch {
	case free < 0: // not even the DaemonSets fit
		pods = 0
	case request > 0:
		pods = free / request
	}
	if pods < p.PodsPerNode {
		p.PodsPerNode, p.LimitedBy = pods, resource
	}
}

// Rank packs a workload on each type that can hold it, cheapest group first.
// Equal costs go by fewer nodes. Types without a price follow all the others,
// the smallest group first.
func Rank(types iter.Seq[*catalog.InstanceType], w Workload, prices catalog.PriceList) []Packing {
	var packings []Packing
	for t := range types {
		if p, ok := Pack(t, w, prices); ok {
			packings = append(packings, p)
		}
	}
	slices.SortFunc(packings, func(a, b Packing) int {
		order := cmp.Or(trueFirst(a.Priced, b.Priced), cmp.Compare(a.HourlyCost, b.HourlyCost))
		if order == 0 && !a.Priced {
			order = cmp.Or(
				cmp.Compare(a.Nodes*a.Type.VCPUs, b.Nodes*b.Type.VCPUs),
				cmp.Compare(a.Nodes*a.Type.MemoryMiB, b.Nodes*b.Type.MemoryMiB),
			)
		}
		return cmp.Or(order, cmp.Compare(a.Nodes, b.Nodes), strings.Compare(a.Type.Name, b.Type.Name))
	})
	return packings
}

// interchangeable reports whether two types can share a group without
// misleading the cluster autoscaler: they have the same architecture, vCPUs and
// accelerators, memory within a tenth, and both or neither are burstable.
func interchangeable(a, b *catalog.InstanceType) bool {
	return a.Cloud == b.Cloud && a.Arch() == b.Arch() && a.VCPUs == b.VCPUs && a.Burstable == b.Burstable &&
		a.Accelerated() == b.Accelerated() && a.GPUs() == b.GPUs() && a.GPU.Manufacturer == b.GPU.Manufacturer &&
		a.Neuron.Count == b.Neuron.Count &&
		10*min(a.MemoryMiB, b.MemoryMiB) >= 9*max(a.MemoryMiB, b.MemoryMiB)
}

// Diversify picks from a ranking the types for one spot group: at most size
// interchangeable types that are sold as spot, each of another family. It
// builds the set around the best type that has at least two such peers, or
// failing that the one with the most.
func Diversify(ranking []Packing, size int) []Packing {
	const enoughFamilies = 3
	var best []Packing
	for i := range ranking {
		set := peers(ranking[i:], size)
		if len(set) >= min(enoughFamilies, size) {
			return set
		}
		if len(set) > len(best) {
			best = set
		}
	}
	return best
}

// peers returns the first packing and those after it that can join it.
func peers(ranking []Packing, size int) []Packing {
	var set []Packing
	for i, candidate := range ranking {
		clashes := slices.ContainsFunc(set, func(member Packing) bool {
			return !interchangeable(member.Type, candidate.Type) || member.Type.Family() == candidate.Type.Family()
		})
		if len(set) < size && !clashes && candidate.Type.SoldAs(catalog.Spot) {
			set = append(set, candidate)
		} else if i == 0 {
			return nil
		}
	}
	return set
}
