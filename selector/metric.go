package selector

import (
	"fmt"
	"math"
	"strconv"

	"github.com/nodefit/nodefit/selector/catalog"
)

// Metric is a quantity by which types are filtered and sorted. Its value is the name of its flag.
type Metric string

// Metrics that count, or measure in the unit noted.
const (
	VCPUs                 Metric = "vcpus"
	Cores                 Metric = "cores"
	ThreadsPerCore        Metric = "threads-per-core"
	Generation            Metric = "generation"
	GPUs                  Metric = "gpus" // a slice of a GPU counts as one
	InferenceAccelerators Metric = "inference-accelerators"
	NeuronDevices         Metric = "neuron-devices"
	NetworkInterfaces     Metric = "network-interfaces"
	NetworkCards          Metric = "network-cards"
	EFAInterfaces         Metric = "efa-interfaces"
	NetworkPerformance    Metric = "network-performance" // Gbit/s, as advertised
	BaselineBandwidth     Metric = "baseline-bandwidth"  // Gbit/s, sustained
	MaxPods               Metric = "max-pods"
	EBSIOPS               Metric = "ebs-optimized-baseline-iops"
)

// Metrics that are sizes, in MiB. As in ec2-instance-selector, AWS's decimal
// units (GB of storage, MB/s and Mbit/s to EBS) are read as if they were binary.
const (
	Memory          Metric = "memory"
	MemoryPerVCPU   Metric = "memory-per-vcpu"
	GPUMemory       Metric = "gpu-memory-total"
	InstanceStorage Metric = "instance-storage"
	EBSThroughput   Metric = "ebs-optimized-baseline-throughput"
	EBSBandwidth    Metric = "ebs-optimized-baseline-bandwidth"
)

// IsSize reports whether the metric is in MiB. [ParseSize] reads such values.
func (m Metric) IsSize() bool {
	switch m {
	case Memory, MemoryPerVCPU, GPUMemory, InstanceStorage, EBSThroughput, EBSBandwidth:
		return true
	}
	return false
}

// Of measures a type. Having none of something is 0 and true; false means that
// the figure is not stated, as with "Moderate" network performance.
func (m Metric) Of(t *catalog.InstanceType) (float64, bool) {
	switch m {
	case VCPUs:
		return stated(t.VCPUs)
	case Cores:
		return stated(t.Cores)
	case ThreadsPerCore:
		return stated(t.ThreadsPerCore)
	case Generation:
		return stated(t.Generation())
	case Memory:
		return stated(t.MemoryMiB)
	case MemoryPerVCPU:
		return stated(t.MemoryMiB / max(1, t.VCPUs))
	case GPUs:
		return float64(t.GPUs()), true
	case GPUMemory:
		return float64(t.GPUMemoryMiB()), true
	case InferenceAccelerators:
		return float64(t.Inference.Count), true
	case NeuronDevices:
		return float64(t.Neuron.Count), true
	case NetworkInterfaces:
		return stated(t.Network.Interfaces)
	case NetworkCards:
		return stated(len(t.Network.Cards))
	case EFAInterfaces:
		return float64(t.Network.EFAInterfaces), true
	case NetworkPerformance:
		return t.Network.AdvertisedGbps()
	case BaselineBandwidth:
		return stated(math.Round(t.Network.BaselineGbps()*1000) / 1000) // a sum, so not exact
	case MaxPods:
		return stated(t.MaxPods())
	case InstanceStorage:
		return float64(t.Storage.TotalGB) * mibPerGiB, true
	case EBSThroughput:
		return stated(t.EBS.BaselineMBps)
	case EBSBandwidth:
		return stated(t.EBS.BaselineMbps)
	case EBSIOPS:
		return stated(t.EBS.BaselineIOPS)
	}
	return 0, false
}

func stated[N int | float64](n N) (float64, bool) { return float64(n), n > 0 }

// Format writes a value of the metric as its flag takes it.
func (m Metric) Format(value float64) string {
	if m.IsSize() {
		return FormatSize(value)
	}
	return formatNumber(value)
}

func formatNumber(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// Exactly keeps the types that measure value.
func (m Metric) Exactly(value float64) Filter { return m.Between(value, value) }

// AtLeast keeps the types that measure value or more.
func (m Metric) AtLeast(value float64) Filter { return m.Between(value, math.Inf(1)) }

// AtMost keeps the types that measure value or less.
func (m Metric) AtMost(value float64) Filter { return m.Between(0, value) }

// Between keeps the types that measure from low to high, both included.
func (m Metric) Between(low, high float64) Filter {
	return rangeFilter(string(m), m.Of, m.Format, low, high)
}

// PricedBetween keeps the types whose hourly price is from low to high, and so none that has no price.
func PricedBetween(prices catalog.PriceList, low, high float64) Filter {
	hourly := func(t *catalog.InstanceType) (float64, bool) { return prices.Hourly(t.Name) }
	return rangeFilter("price-per-hour", hourly, formatNumber, low, high)
}

type measure = func(*catalog.InstanceType) (float64, bool)

func rangeFilter(name string, of measure, format func(float64) string, low, high float64) Filter {
	switch {
	case low == high:
		name += " " + format(low)
	case math.IsInf(high, 1):
		name += " at least " + format(low)
	case low == 0:
		name += " at most " + format(high)
	default:
		name += " " + format(low) + " to " + format(high)
	}
	return Filter{
		Name: name,
		Keep: func(t *catalog.InstanceType) bool {
			value, ok := of(t)
			return ok && low <= value && value <= high
		},
		nearest: func(types []*catalog.InstanceType) []string { return nearestOutside(types, of, format, low, high) },
	}
}

// nearestOutside returns the closest value below the range and the closest above it.
func nearestOutside(types []*catalog.InstanceType, of measure, format func(float64) string, low, high float64) []string {
	below, above := math.Inf(-1), math.Inf(1)
	for _, t := range types {
		switch value, ok := of(t); {
		case ok && value < low:
			below = max(below, value)
		case ok && value > high:
			above = min(above, value)
		}
	}
	var nearest []string
	for _, value := range []float64{below, above} {
		if !math.IsInf(value, 0) {
			nearest = append(nearest, format(value))
		}
	}
	return nearest
}

// Ratio keeps the types with so many vCPUs to so many GiB. Where that is a
// whole number of GiB for each vCPU, a type's own figure is rounded up first,
// so that 1:4 finds m3.large with its 3.75.
func Ratio(vcpus, gib float64) Filter {
	want := gib / vcpus
	perVCPU := func(t *catalog.InstanceType) (float64, bool) {
		have := float64(t.MemoryMiB) / mibPerGiB / float64(t.VCPUs)
		if want == math.Trunc(want) {
			have = math.Ceil(have)
		}
		return have, true
	}
	format := func(gibPerVCPU float64) string {
		if gibPerVCPU < 1 {
			return fmt.Sprintf("%.4g:1", 1/gibPerVCPU)
		}
		return fmt.Sprintf("1:%.4g", gibPerVCPU)
	}
	// The margin lets a ratio that was rounded for display match again.
	const margin = 0.001
	return rangeFilter("", perVCPU, format, want*(1-margin), want*(1+margin)).Named("vcpus-to-memory-ratio " + format(want))
}
