package catalog

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// customMemoryStep is the MiB of which a custom type's memory is a multiple.
const customMemoryStep = 256

// customLimits are a series' limits on custom types. The zero value accepts any size.
type customLimits struct {
	takesVCPUs     func(int) bool
	vcpus          string // takesVCPUs in words
	minMiB, maxMiB int    // for each vCPU; -ext lifts the maximum
	noExtended     bool
}

// customLimitsOf reports false for a series that is known to have no custom types.
func customLimitsOf(series string) (customLimits, bool) {
	switch series {
	case "n1":
		return customLimits{
			takesVCPUs: func(n int) bool { return n == 1 || n%2 == 0 && n <= 96 },
			vcpus:      "1 vCPU or an even number up to 96", minMiB: 922, maxMiB: 6656,
		}, true
	case "n2":
		return customLimits{
			takesVCPUs: func(n int) bool { return n%2 == 0 && n <= 32 || n%4 == 0 && n <= 128 },
			vcpus:      "an even number of vCPUs up to 32, or a multiple of 4 up to 128", minMiB: 512, maxMiB: 8192,
		}, true
	case "n2d":
		return customLimits{
			takesVCPUs: func(n int) bool { return slices.Contains([]int{2, 4, 8}, n) || n%16 == 0 && n <= 96 },
			vcpus:      "2, 4 or 8 vCPUs, or a multiple of 16 up to 96", minMiB: 512, maxMiB: 8192,
		}, true
	case "e2":
		return customLimits{
			takesVCPUs: func(n int) bool { return n%2 == 0 && n <= 32 },
			vcpus:      "an even number of vCPUs up to 32", minMiB: 512, maxMiB: 8192, noExtended: true,
		}, true
	}
	return customLimits{}, series[0] == 'n' || series[0] == 'g'
}

// parseCustomType reads [<series>-]custom-<vCPUs>-<MiB>[-ext] and e2-custom-<shared core>-<MiB>.
func parseCustomType(name string) (*InstanceType, error) {
	parts := strings.Split(name, "-")
	if parts[0] == "custom" {
		parts = slices.Insert(parts, 0, "n1")
	}
	series := gce().series[parts[0]]
	if series == nil || len(parts) < 2 || parts[1] != "custom" {
		return nil, ErrUnknownMachineType
	}
	limits, ok := customLimitsOf(series.name)
	if !ok {
		return nil, fmt.Errorf("the %s series has no custom types", series.name)
	}

	extended := parts[len(parts)-1] == "ext"
	if extended {
		parts = parts[:len(parts)-1]
	}
	t, mib, err := parseCustomSize(series.name, parts[2:])
	if err != nil {
		return nil, err
	}
	if err := limits.check(series.name, t.vcpus, mib, extended); err != nil {
		return nil, err
	}
	t.gib = float64(mib) / 1024
	// A custom type of a GPU series has the GPUs of the predefined type with its vCPUs.
	if i := slices.IndexFunc(series.types, func(p gceType) bool { return p.vcpus == t.vcpus }); i >= 0 {
		t.gpu, t.gpuShare = series.types[i].gpu, series.types[i].gpuShare
	}
	return series.build(name, t), nil
}

func parseCustomSize(series string, parts []string) (t gceType, mib int, err error) {
	if len(parts) == 2 {
		mib, _ = strconv.Atoi(parts[1])
		t.vcpus, _ = strconv.Atoi(parts[0])
		if series == "e2" && slices.Contains([]string{"micro", "small", "medium"}, parts[0]) {
			t.vcpus, t.sharedCore = 2, true
		}
	}
	if t.vcpus <= 0 || mib <= 0 {
		return gceType{}, 0, errors.New("a custom type is written [SERIES-]custom-VCPUS-MIB[-ext], as in n2-custom-4-8192")
	}
	return t, mib, nil
}

func (l customLimits) check(series string, vcpus, mib int, extended bool) error {
	switch {
	case extended && l.noExtended:
		return fmt.Errorf("%s custom types have no extended memory (-ext)", series)
	case l.takesVCPUs != nil && !l.takesVCPUs(vcpus):
		return fmt.Errorf("%s custom types have %s, not %d", series, l.vcpus, vcpus)
	case mib%customMemoryStep != 0:
		return fmt.Errorf("the memory of a custom type is in MiB and a multiple of %d, which %d is not", customMemoryStep, mib)
	case mib < l.minMiB*vcpus:
		least := (l.minMiB*vcpus + customMemoryStep - 1) / customMemoryStep * customMemoryStep
		return fmt.Errorf("%s custom types with %d vCPUs have at least %d MiB, not %d", series, vcpus, least, mib)
	case l.maxMiB > 0 && !extended && mib > l.maxMiB*vcpus:
		unless := " unless the name ends in -ext"
		if l.noExtended {
			unless = ""
		}
		return fmt.Errorf("%s custom types with %d vCPUs have at most %d MiB%s", series, vcpus, l.maxMiB*vcpus, unless)
	}
	return nil
}
