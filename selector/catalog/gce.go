package catalog

import (
	"cmp"
	"errors"
	"iter"
	"math"
	"slices"
	"strings"
	"sync"
)

// ErrUnknownMachineType is the error of [LookupGCE] for a name that is neither
// in the table nor shaped like a custom type.
var ErrUnknownMachineType = errors.New("unknown machine type")

type gceTable struct {
	series map[string]*gceSeries
	types  []*InstanceType // in name order
}

var gce = sync.OnceValue(func() gceTable {
	table := gceTable{series: map[string]*gceSeries{}}
	for _, series := range gceSeriesTable() {
		table.series[series.name] = &series
		for _, t := range series.types {
			table.types = append(table.types, series.build(series.name+"-"+t.size, t))
		}
	}
	slices.SortFunc(table.types, func(a, b *InstanceType) int { return strings.Compare(a.Name, b.Name) })
	return table
})

func (s *gceSeries) build(name string, t gceType) *InstanceType {
	built := &InstanceType{
		Name:            name,
		Cloud:           GCE,
		VCPUs:           t.vcpus,
		MemoryMiB:       int(math.Round(t.gib * 1024)),
		Architectures:   []Arch{cmp.Or(s.arch, AMD64)},
		CPUManufacturer: s.cpu,
		BareMetal:       strings.HasSuffix(name, "-metal"),
		Burstable:       t.sharedCore,
		GPU:             t.gpu,
		GPUFraction:     t.gpuShare,
	}
	if t.tpus > 0 {
		built.Inference = Device{Manufacturer: "Google", Model: "TPU", Count: t.tpus}
	}
	return built
}

// LookupGCE returns the GCE machine type of that name, predefined or custom.
// For a custom type that GCE would refuse, the error says why in words fit for
// a message; any other name gives [ErrUnknownMachineType].
func LookupGCE(name string) (*InstanceType, error) {
	types := gce().types
	i, ok := slices.BinarySearchFunc(types, name, func(t *InstanceType, name string) int {
		return strings.Compare(t.Name, name)
	})
	if ok {
		return types[i], nil
	}
	return parseCustomType(name)
}

// AllGCE yields every predefined GCE machine type, in name order.
func AllGCE() iter.Seq[*InstanceType] { return slices.Values(gce().types) }

// GCENames returns the names of the predefined GCE machine types, in order.
func GCENames() []string {
	names := make([]string, len(gce().types))
	for i, t := range gce().types {
		names[i] = t.Name
	}
	return names
}

func (t *InstanceType) bootDisks() bootDisks {
	if t.Cloud != GCE {
		return bootDisks{}
	}
	if series := gce().series[t.Family()]; series != nil {
		return series.disks
	}
	return bootDisks{}
}

// BootDiskTypes returns the GCE disk types that the type is known to boot
// from, the usual choice first. It may be incomplete, or empty.
func (t *InstanceType) BootDiskTypes() []string { return slices.Clone(t.bootDisks().boots) }

// CannotBootFrom reports whether GCE is known to refuse that boot disk type,
// such as pd-standard, for the type. False means that it boots or is unverified.
func (t *InstanceType) CannotBootFrom(diskType string) bool {
	return slices.Contains(t.bootDisks().refuses, diskType)
}
