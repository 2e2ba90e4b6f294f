package selector

import (
	"github.com/nodefit/nodefit/selector/catalog"
	"github.com/nodefit/nodefit/selector/image"
)

// Resources are amounts that a node offers, or that pods request.
type Resources struct {
	MilliCPU  int
	MemoryMiB int
	GPUs      int
	Pods      int
}

// NodeConfig holds the settings that change what a node can hold. The zero
// value is an Amazon Linux node with the VPC CNI in its default mode.
type NodeConfig struct {
	OS               image.OS
	PrefixDelegation bool
	// Managed marks an EKS managed group, which never exceeds [PodCeiling].
	Managed bool
	// MaxPods, if not 0, is the kubelet's own setting, and overrides the rest.
	MaxPods int
}

// The figures of awslabs/amazon-eks-ami, and Karpenter's estimate of what the
// hypervisor and the kernel keep.
const (
	kubeletDefaultPods = 110
	largeNodePods      = 250
	largeNodeVCPUs     = 30 // a node is large above this

	reservedBaseMiB   = 255
	reservedPerPodMiB = 11
	evictionMiB       = 100

	gravitonCMAMiB   = 64
	overheadPerMille = 75
)

// PodCeiling is the most pods that EKS advises for a type, however many addresses it has.
func PodCeiling(t *catalog.InstanceType) int {
	if t.VCPUs > largeNodeVCPUs {
		return largeNodePods
	}
	return kubeletDefaultPods
}

// Allocatable estimates what the kubelet of such a node offers to pods,
// DaemonSets included. A GCE type gets EKS's reservations and 110 pods.
func Allocatable(t *catalog.InstanceType, node NodeConfig) Resources {
	pods := podLimit(t, node)
	// Amazon Linux reserves by the network's limit even where the kubelet has another.
	reservedPods := t.MaxPods()
	if node.OS == image.Bottlerocket || node.OS == image.Windows || reservedPods == 0 {
		reservedPods = pods
	}
	reserved := reservedBaseMiB + reservedPerPodMiB*reservedPods + evictionMiB
	return Resources{
		MilliCPU:  t.VCPUs*1000 - reservedMilliCPU(t.VCPUs),
		MemoryMiB: max(0, visibleMiB(t)-reserved),
		GPUs:      t.GPUs(),
		Pods:      pods,
	}
}

func podLimit(t *catalog.InstanceType, node NodeConfig) int {
	pods := t.MaxPods()
	switch {
	case node.MaxPods > 0:
		return node.MaxPods
	case pods == 0:
		return kubeletDefaultPods
	case node.OS == image.Windows && node.PrefixDelegation && t.Nitro():
		return min((t.Network.IPv4PerInterface-1)*16, kubeletDefaultPods)
	case node.OS == image.Windows:
		// The kubelet allows 110, but Windows pods take addresses from one interface only.
		return t.Network.IPv4PerInterface - 1
	case node.PrefixDelegation:
		pods = max(pods, min(t.MaxPodsWithPrefixes(), PodCeiling(t)))
	}
	if node.Managed {
		return min(pods, PodCeiling(t))
	}
	return pods
}

// reservedMilliCPU is 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the rest.
func reservedMilliCPU(vcpus int) int {
	coresFrom := func(first, last int) int { return max(0, min(vcpus, last)-first+1) }
	return 60*coresFrom(1, 1) + 10*coresFrom(2, 2) + 5*coresFrom(3, 4) + 5*coresFrom(5, vcpus)/2
}

func visibleMiB(t *catalog.InstanceType) int {
	mib := t.MemoryMiB
	if t.Arch() == catalog.ARM64 {
		mib -= gravitonCMAMiB
	}
	return mib - ceilDiv(mib*overheadPerMille, 1000)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
