package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// AttachLimit is a number of GPUs that can be attached, and the largest machine that takes so few.
type AttachLimit struct{ Count, MaxVCPUs int }

// GuestGPU is a GCE accelerator type.
type GuestGPU struct {
	Model  string        // such as nvidia-tesla-t4; without a -vws suffix
	Limits []AttachLimit // by count; empty if the GPU only comes built in
	Series []string      // the series that have or take it
}

const attachingSeries = "n1"

var guestGPUs = sync.OnceValue(func() map[string]GuestGPU {
	gpus := map[string]GuestGPU{}
	for model, limits := range map[string][]AttachLimit{
		"nvidia-tesla-t4":   {{1, 48}, {2, 48}, {4, 96}},
		"nvidia-tesla-v100": {{1, 12}, {2, 24}, {4, 48}, {8, 96}},
		"nvidia-tesla-p4":   {{1, 24}, {2, 48}, {4, 96}},
		"nvidia-tesla-p100": {{1, 16}, {2, 32}, {4, 96}},
	} {
		gpus[model] = GuestGPU{Model: model, Limits: limits, Series: []string{attachingSeries}}
	}
	for t := range AllGCE() {
		if gpu := gpus[t.GPU.Model]; t.GPU.Present() && !slices.Contains(gpu.Series, t.Family()) {
			gpus[t.GPU.Model] = GuestGPU{Model: t.GPU.Model, Series: append(gpu.Series, t.Family())}
		}
	}
	return gpus
})

// AttachesGPUs reports whether GPUs can be attached to a GCE type, as only N1
// types allow. A type with built-in GPUs has them in [InstanceType.GPU].
func (t *InstanceType) AttachesGPUs() bool { return t.Cloud == GCE && t.Family() == attachingSeries }

// LookupGuestGPU returns the GCE accelerator type of that name, or of its -vws variant.
func LookupGuestGPU(model string) (GuestGPU, bool) {
	gpu, ok := guestGPUs()[strings.TrimSuffix(model, "-vws")]
	return gpu, ok
}

// GuestGPUModels returns the names of the known GCE accelerator types, in order.
func GuestGPUModels() []string { return slices.Sorted(maps.Keys(guestGPUs())) }
