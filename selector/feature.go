package selector

import (
	"fmt"

	"github.com/nodefit/nodefit/selector/catalog"
)

// Feature is something that a type has or lacks. Its value is the name of its flag.
type Feature string

// A feature counts whether it is optional, required or on by default.
const (
	BareMetal         Feature = "baremetal"
	Burstable         Feature = "burst-support"
	CurrentGeneration Feature = "current-generation"
	Hibernation       Feature = "hibernation-support"
	FreeTier          Feature = "free-tier"
	AutoRecovery      Feature = "auto-recovery"
	DedicatedHosts    Feature = "dedicated-hosts"
	FPGA              Feature = "fpga-support"
	ENA               Feature = "ena-support"
	EFA               Feature = "efa-support"
	IPv6              Feature = "ipv6"
	NetworkEncryption Feature = "network-encryption"
	EBSOptimized      Feature = "ebs-optimized"
	NVMe              Feature = "nvme"            // of the instance store, or of EBS where there is none
	DiskEncryption    Feature = "disk-encryption" // of the instance store or of EBS
)

// In reports whether the type has the feature.
func (f Feature) In(t *catalog.InstanceType) bool {
	switch f {
	case BareMetal:
		return t.BareMetal
	case Burstable:
		return t.Burstable
	case CurrentGeneration:
		return t.CurrentGeneration
	case Hibernation:
		return t.Hibernation
	case FreeTier:
		return t.FreeTier
	case AutoRecovery:
		return t.AutoRecovery
	case DedicatedHosts:
		return t.DedicatedHosts
	case FPGA:
		return t.FPGA.Present()
	case ENA:
		return t.Network.ENA
	case EFA:
		return t.HasEFA()
	case IPv6:
		return t.Network.IPv6
	case NetworkEncryption:
		return t.Network.EncryptionInTransit
	case EBSOptimized:
		return t.EBS.Optimized
	case NVMe:
		return t.Storage.NVMe || t.Storage.TotalGB == 0 && t.EBS.NVMe
	case DiskEncryption:
		return t.Storage.Encrypted || t.EBS.Encryption
	}
	return false
}

// Is keeps the types that have the feature, or with false those that lack it.
func (f Feature) Is(want bool) Filter {
	return Filter{Name: fmt.Sprintf("%s=%t", f, want), Keep: func(t *catalog.InstanceType) bool { return f.In(t) == want }}
}
