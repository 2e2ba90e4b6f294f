package selector_test

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/nodefit/nodefit/selector"
	"github.com/nodefit/nodefit/selector/catalog"
	"github.com/nodefit/nodefit/selector/image"
)

func onDemand() catalog.PriceList {
	prices, _ := catalog.Embedded().Prices("", catalog.OnDemand)
	return prices
}

func TestAllocatable(t *testing.T) {
	for name, want := range map[string]selector.Resources{
		"m5.large":    {MilliCPU: 1930, MemoryMiB: 8192 - 615 - 574 - 100, Pods: 29},
		"m6g.medium":  {MilliCPU: 940, MemoryMiB: 4096 - 64 - 303 - 343 - 100, Pods: 8},
		"g5.12xlarge": {MilliCPU: 47810, MemoryMiB: 196608 - 14746 - 8362 - 100, GPUs: 4, Pods: 737},
	} {
		if got := selector.Allocatable(lookup(t, name), selector.NodeConfig{}); got != want {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
}

func TestPodLimit(t *testing.T) {
	for _, c := range []struct {
		name string
		node selector.NodeConfig
		want int
	}{
		{"m5.large", selector.NodeConfig{PrefixDelegation: true}, 110},
		{"m5.8xlarge", selector.NodeConfig{PrefixDelegation: true}, 250},
		{"t3.nano", selector.NodeConfig{PrefixDelegation: true}, 34},
		{"m4.large", selector.NodeConfig{PrefixDelegation: true}, 20}, // not Nitro
		{"m5.4xlarge", selector.NodeConfig{}, 234},
		{"m5.4xlarge", selector.NodeConfig{Managed: true}, 110},
		{"m5.4xlarge", selector.NodeConfig{Managed: true, MaxPods: 300}, 300},
		{"m5.large", selector.NodeConfig{OS: image.Windows}, 9},
		{"n2-standard-4", selector.NodeConfig{}, 110},
	} {
		if got := selector.Allocatable(lookup(t, c.name), c.node).Pods; got != c.want {
			t.Errorf("%s with %+v: %d pods, want %d", c.name, c.node, got, c.want)
		}
	}
}

func TestPack(t *testing.T) {
	for _, c := range []struct {
		name           string
		pod            selector.Resources
		nodes, perNode int
		limit          selector.Limit
	}{
		{"m5.large", selector.Resources{MilliCPU: 500, MemoryMiB: 1024}, 14, 3, selector.CPULimit},
		{"m5.large", selector.Resources{MilliCPU: 100, MemoryMiB: 2048}, 14, 3, selector.MemoryLimit},
		{"m5.large", selector.Resources{MilliCPU: 10}, 2, 27, selector.PodLimit},
		{"g5.12xlarge", selector.Resources{GPUs: 1}, 10, 4, selector.GPULimit},
		{"m5.large", selector.Resources{GPUs: 1}, 0, 0, selector.GPULimit},
		{"m5.large", selector.Resources{MilliCPU: 2000}, 0, 0, selector.CPULimit},
	} {
		p, ok := selector.Pack(lookup(t, c.name), selector.Workload{Pods: 40, Pod: c.pod, DaemonSets: selector.Resources{Pods: 2}}, onDemand())
		if ok != (c.nodes > 0) || p.Nodes != c.nodes || p.PodsPerNode != c.perNode || p.LimitedBy != c.limit {
			t.Errorf("%+v on %s: %d nodes of %d pods, limited by %s", c.pod, c.name, p.Nodes, p.PodsPerNode, p.LimitedBy)
		}
	}
	p, _ := selector.Pack(lookup(t, "m5.large"), selector.Workload{Pods: 1, Pod: selector.Resources{MilliCPU: 965}, MinNodes: 2}, onDemand())
	if p.Nodes != 2 || p.HourlyCost != 0.192 || math.Abs(p.CPUWaste-0.75) > 1e-9 {
		t.Errorf("%d nodes, $%v, %v wasted", p.Nodes, p.HourlyCost, p.CPUWaste)
	}
}

func drawWorkload(t *rapid.T) selector.Workload {
	return selector.Workload{
		Pods: rapid.IntRange(1, 2000).Draw(t, "pods"),
		Pod: selector.Resources{
			MilliCPU:  rapid.IntRange(0, 16000).Draw(t, "cpu"),
			MemoryMiB: rapid.IntRange(0, 65536).Draw(t, "memory"),
			GPUs:      rapid.IntRange(0, 1).Draw(t, "gpus"),
		},
		DaemonSets: selector.Resources{Pods: rapid.IntRange(0, 10).Draw(t, "daemons"), MilliCPU: 100},
	}
}

func TestRankHoldsTheWorkloadCheapestFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorkload(t)
		ranking := selector.Rank(catalog.Embedded().All(), w, onDemand())
		for i, p := range ranking {
			n := p.PodsPerNode
			if n > p.Free.Pods || n*w.Pod.MilliCPU > p.Free.MilliCPU || n*w.Pod.MemoryMiB > p.Free.MemoryMiB || n*w.Pod.GPUs > p.Free.GPUs {
				t.Fatalf("%s is overfull: %+v", p.Type.Name, p)
			}
			if p.Nodes*n < w.Pods || (p.Nodes-1)*n >= w.Pods {
				t.Fatalf("%s: %d nodes of %d pods", p.Type.Name, p.Nodes, n)
			}
			if before := ranking[max(0, i-1)]; p.Priced && (!before.Priced || before.HourlyCost > p.HourlyCost) {
				t.Fatalf("%s is ranked above %s", before.Type.Name, p.Type.Name)
			}
		}
	})
}

func TestDiversifyPicksLikeTypesOfSeveralFamilies(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		set := selector.Diversify(selector.Rank(catalog.Embedded().All(), drawWorkload(t), onDemand()), 5)
		if len(set) == 0 || len(set) > 5 {
			t.Fatalf("%d types", len(set))
		}
		for i, p := range set {
			clashes := slices.ContainsFunc(set[:i], func(other selector.Packing) bool {
				return other.Type.Family() == p.Type.Family() || other.Type.Arch() != p.Type.Arch() || other.Type.VCPUs != p.Type.VCPUs
			})
			if clashes || !p.Type.SoldAs(catalog.Spot) {
				t.Fatalf("%s does not belong with %s", p.Type.Name, set[0].Type.Name)
			}
		}
	})
}

func TestInterchangeable(t *testing.T) {
	for other, want := range map[string]bool{
		"m6i.xlarge": true, "m7a.xlarge": true, "m3.xlarge": true,
		"m7g.xlarge": false, "c5.xlarge": false, "t3.xlarge": false, "g5.xlarge": false, "r5.large": false, "n2-standard-4": false,
	} {
		if got := selector.Interchangeable(lookup(t, "m5.xlarge"), lookup(t, other)); got != want {
			t.Errorf("m5.xlarge and %s: %t", other, got)
		}
	}
}
