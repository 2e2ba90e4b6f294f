package catalog

import (
	"slices"
	"strings"
)

// Cloud is the provider that sells a type.
type Cloud string

// The clouds that the catalog covers.
const (
	AWS Cloud = "aws"
	GCE Cloud = "gce"
)

// Arch is a processor architecture, spelled as the EC2 API spells it.
type Arch string

// Mac types have architectures of their own: they boot no Linux or Windows image.
const (
	AMD64    Arch = "x86_64"
	ARM64    Arch = "arm64"
	I386     Arch = "i386"
	AMD64Mac Arch = "x86_64_mac"
	ARM64Mac Arch = "arm64_mac"
)

// UsageClass is a way of buying an instance.
type UsageClass string

// The usage classes of the EC2 API.
const (
	OnDemand      UsageClass = "on-demand"
	Spot          UsageClass = "spot"
	CapacityBlock UsageClass = "capacity-block"
)

// InstanceType holds the hardware facts of an EC2 instance type or a GCE
// machine type. A catalog shares its values between callers: do not change them.
//
// A GCE type has only its name, processor, memory, accelerators, BareMetal and Burstable.
type InstanceType struct {
	Name  string
	Cloud Cloud

	VCPUs           int
	Cores           int
	ThreadsPerCore  int
	MemoryMiB       int
	Architectures   []Arch
	CPUManufacturer string  // Intel, AMD, AWS, Apple; on GCE also Ampere, Google, NVIDIA
	ClockGHz        float64 // sustained; 0 if not stated
	Hypervisor      string  // nitro or xen; empty on bare metal

	BareMetal            bool
	Burstable            bool // on GCE, a shared-core type
	CurrentGeneration    bool
	Hibernation          bool
	FreeTier             bool
	AutoRecovery         bool
	DedicatedHosts       bool
	NestedVirtualization bool

	UsageClasses        []UsageClass
	RootDeviceTypes     []string // ebs, instance-store
	VirtualizationTypes []string // hvm, paravirtual
	PlacementStrategies []string // cluster, partition, spread

	// GPU.Count is the API's own figure, which is 0 for a slice of a GPU (g6f).
	// Use [InstanceType.GPUs] for the number that a node shows.
	GPU Device
	// GPUFraction is the share of one GPU that such a type gets, otherwise 0.
	GPUFraction float64
	// Neuron holds Inferentia and Trainium devices.
	Neuron Device
	// Inference is the API's InferenceAcceleratorInfo: Inferentia again, and
	// Qualcomm's devices, but not Trainium. On GCE it holds TPUs.
	Inference Device
	FPGA      Device
	Media     Device

	Network Network
	Storage Storage
	EBS     EBS
}

// Device describes a type's accelerators of one kind. The zero value means none.
type Device struct {
	Manufacturer string
	Model        string // on GCE the accelerator type, such as nvidia-l4
	Count        int
	MemoryMiB    int // of one device
}

// Present reports whether the type has such a device, or a slice of one.
func (d Device) Present() bool { return d.Count > 0 || d.Model != "" }

// Network describes a type's network cards and their limits.
type Network struct {
	Performance         string // as AWS words it, such as "Up to 12.5 Gigabit"
	Interfaces          int    // the limit over all cards
	IPv4PerInterface    int
	IPv6                bool
	ENA                 bool
	EncryptionInTransit bool
	EFAInterfaces       int // the most EFAs on one instance; 0 without EFA support
	DefaultCard         int
	Cards               []Card // by card index
}

// Card is one network card.
type Card struct {
	Interfaces         int
	FlexibleInterfaces int // allowed beyond Interfaces
	BaselineGbps       float64
	PeakGbps           float64
	EFA                bool // whether the card takes an EFA
}

// InterfaceLimit is the most interfaces that the card takes. Device indexes
// count from 0 on each card, so they stay below it.
func (c Card) InterfaceLimit() int { return c.Interfaces + c.FlexibleInterfaces }

// Storage describes the instance store. The zero value means none.
type Storage struct {
	TotalGB   int
	Disks     int
	DiskType  string // ssd or hdd
	NVMe      bool
	Encrypted bool
}

// EBS describes a type's link to Elastic Block Store.
type EBS struct {
	Optimized          bool // supported or on by default
	OptimizedByDefault bool
	NVMe               bool
	Encryption         bool
	BaselineMbps       int
	MaximumMbps        int
	BaselineMBps       float64
	MaximumMBps        float64
	BaselineIOPS       int
	MaximumIOPS        int
}

// Arch is the architecture of the images that the type boots: its 64-bit one.
func (t *InstanceType) Arch() Arch {
	for _, arch := range t.Architectures {
		if arch != I386 {
			return arch
		}
	}
	if len(t.Architectures) > 0 {
		return I386
	}
	return ""
}

// Family is "m5" for m5.large, and the series "n2" for n2-standard-4.
func (t *InstanceType) Family() string {
	family, _ := t.splitName()
	return family
}

// Size is "large" for m5.large, and "standard-4" for n2-standard-4.
func (t *InstanceType) Size() string {
	_, size := t.splitName()
	return size
}

func (t *InstanceType) splitName() (family, size string) {
	switch {
	case t.Cloud != GCE:
		family, size, _ = strings.Cut(t.Name, ".")
	case strings.HasPrefix(t.Name, "custom-"):
		family, size = "n1", t.Name
	default:
		family, size, _ = strings.Cut(t.Name, "-")
	}
	return family, size
}

// Generation is 5 for m5.large and 2 for inf2.xlarge. It is 0 where the name
// states none, as in u-6tb1.metal and mac-m4.metal.
func (t *InstanceType) Generation() int {
	generation := 0
	for _, r := range strings.TrimLeft(t.Family(), "abcdefghijklmnopqrstuvwxyz") {
		if r < '0' || r > '9' {
			break
		}
		generation = generation*10 + int(r-'0')
	}
	return generation
}

// GPUs is the number of GPUs that a node shows. A slice of a GPU counts as one.
func (t *InstanceType) GPUs() int {
	if t.GPU.Count == 0 && t.GPU.Present() {
		return 1
	}
	return t.GPU.Count
}

// GPUMemoryMiB is the memory of all GPUs together.
func (t *InstanceType) GPUMemoryMiB() int { return t.GPUs() * t.GPU.MemoryMiB }

// HasNVIDIA reports whether the type has an NVIDIA GPU, or a slice of one.
func (t *InstanceType) HasNVIDIA() bool { return strings.EqualFold(t.GPU.Manufacturer, "NVIDIA") }

// HasNeuron reports whether the type has Inferentia or Trainium devices.
func (t *InstanceType) HasNeuron() bool { return t.Neuron.Present() }

// Accelerated reports whether the type has an accelerator of any kind: a GPU,
// a Neuron or other inference device, an FPGA or a media transcoder.
func (t *InstanceType) Accelerated() bool {
	return t.GPU.Present() || t.Neuron.Present() || t.Inference.Present() || t.FPGA.Present() || t.Media.Present()
}

// HasEFA reports whether the type supports an Elastic Fabric Adapter.
func (t *InstanceType) HasEFA() bool { return t.Network.EFAInterfaces > 0 }

// Nitro reports whether the type runs on the Nitro system, as all bare metal
// does. Prefix delegation and IPv6 clusters need it.
func (t *InstanceType) Nitro() bool {
	return t.Cloud != GCE && (t.Hypervisor == "nitro" || t.BareMetal)
}

// SoldAs reports whether the type can be bought in that way.
func (t *InstanceType) SoldAs(class UsageClass) bool { return slices.Contains(t.UsageClasses, class) }
