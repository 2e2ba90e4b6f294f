package selector

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/selector/catalog"
)

// Attribute is a property whose values are words. A type may have several
// values, or none. Its own value is the name of its flag.
type Attribute string

// Accelerators has the values none, nvidia, neuron and any; the others have the catalog's.
const (
	Name                  Attribute = "instance-types"
	Family                Attribute = "families"
	Architecture          Attribute = "cpu-architecture"
	CPUManufacturer       Attribute = "cpu-manufacturer"
	Accelerators          Attribute = "accelerators"
	GPUManufacturer       Attribute = "gpu-manufacturer"
	GPUModel              Attribute = "gpu-model"
	InferenceManufacturer Attribute = "inference-accelerator-manufacturer"
	InferenceModel        Attribute = "inference-accelerator-model"
	UsageClass            Attribute = "usage-class"
	RootDeviceType        Attribute = "root-device-type"
	VirtualizationType    Attribute = "virtualization-type"
	PlacementStrategy     Attribute = "placement-group-strategy"
	Hypervisor            Attribute = "hypervisor"
	DiskType              Attribute = "disk-type"
)

// Of returns the type's values.
func (a Attribute) Of(t *catalog.InstanceType) []string {
	switch a {
	case Name:
		return one(t.Name)
	case Family:
		return one(t.Family())
	case Architecture:
		return asStrings(t.Architectures)
	case CPUManufacturer:
		return one(t.CPUManufacturer)
	case Accelerators:
		return acceleratorKinds(t)
	case GPUManufacturer:
		return one(t.GPU.Manufacturer)
	case GPUModel:
		return one(t.GPU.Model)
	case InferenceManufacturer:
		return one(t.Inference.Manufacturer)
	case InferenceModel:
		return one(t.Inference.Model)
	case UsageClass:
		return asStrings(t.UsageClasses)
	case RootDeviceType:
		return slices.Clone(t.RootDeviceTypes)
	case VirtualizationType:
		return slices.Clone(t.VirtualizationTypes)
	case PlacementStrategy:
		return slices.Clone(t.PlacementStrategies)
	case Hypervisor:
		return one(t.Hypervisor)
	case DiskType:
		return one(t.Storage.DiskType)
	}
	return nil
}

func acceleratorKinds(t *catalog.InstanceType) []string {
	switch {
	case t.HasNVIDIA():
		return []string{"any", "nvidia"}
	case t.HasNeuron():
		return []string{"any", "neuron"}
	case t.Accelerated():
		return []string{"any"}
	}
	return []string{"none"}
}

// Among returns every value that the types have, in order.
func (a Attribute) Among(types iter.Seq[*catalog.InstanceType]) []string {
	values := map[string]bool{}
	for t := range types {
		for _, value := range a.Of(t) {
			values[value] = true
		}
	}
	return slices.Sorted(maps.Keys(values))
}

// Canonical returns the catalog's word for a common alias, such as x86_64 for
// amd64, and any other value as it is.
func (a Attribute) Canonical(value string) string {
	switch lower := strings.ToLower(value); {
	case a == Architecture && lower == "amd64":
		return string(catalog.AMD64)
	case a == Architecture && lower == "aarch64":
		return string(catalog.ARM64)
	case a == VirtualizationType && lower == "pv":
		return "paravirtual"
	}
	return value
}

// Is keeps the types that have one of the values, in any letter case or under an alias.
func (a Attribute) Is(values ...string) Filter {
	wanted := make([]string, len(values))
	for i, value := range values {
		wanted[i] = a.Canonical(value)
	}
	isWanted := func(value string) bool {
		return slices.ContainsFunc(wanted, func(want string) bool { return strings.EqualFold(want, value) })
	}
	f := Filter{
		Name: string(a) + " " + strings.Join(values, ","),
		Keep: func(t *catalog.InstanceType) bool { return slices.ContainsFunc(a.Of(t), isWanted) },
	}
	if a != Name && a != Family { // which have too many values for any to be near
		f.nearest = func(types []*catalog.InstanceType) []string { return alikeFirst(a.Among(slices.Values(types)), wanted) }
	}
	return f
}

// alikeFirst moves to the front the values that hold a wanted word or are part of one, as nvidia-l4 holds l4.
func alikeFirst(values, wanted []string) []string {
	alike := func(value string) bool {
		return slices.ContainsFunc(wanted, func(want string) bool {
			value, want := strings.ToLower(value), strings.ToLower(want)
			return strings.Contains(value, want) || strings.Contains(want, value)
		})
	}
	slices.SortStableFunc(values, func(a, b string) int { return trueFirst(alike(a), alike(b)) })
	return values
}

func one(value string) []string {
	if value == "" {
		return nil
	}
	return []string{value}
}

func asStrings[S ~string](values []S) []string {
	converted := make([]string, len(values))
	for i, value := range values {
		converted[i] = string(value)
	}
	return converted
}
