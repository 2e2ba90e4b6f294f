package catalog

import (
	"errors"
	"iter"
	"slices"
)

// ErrUnknownMachineType is the error of [LookupGCE] for a name that is neither
// in the table nor shaped like a custom type.
var ErrUnknownMachineType = errors.New("unknown machine type")

// LookupGCE returns the GCE machine type of that name, predefined or custom.
// For a custom type that GCE would refuse, the error says why in words fit for
// a message; any other name gives [ErrUnknownMachineType].
func LookupGCE(name string) (*InstanceType, error) { return nil, ErrUnknownMachineType }

// AllGCE yields every predefined GCE machine type, in name order.
func AllGCE() iter.Seq[*InstanceType] { return slices.Values([]*InstanceType(nil)) }

// GCENames returns the names of the predefined GCE machine types, in order.
func GCENames() []string { return nil }

// BootDiskTypes returns the GCE disk types that the type is known to boot
// from, the usual choice first. It may be incomplete, or empty.
func (t *InstanceType) BootDiskTypes() []string { return nil }

// CannotBootFrom reports whether GCE is known to refuse that boot disk type,
// such as pd-standard, for the type. False means that it boots or is unverified.
func (t *InstanceType) CannotBootFrom(diskType string) bool { return false }

// AttachesGPUs reports whether GPUs can be attached to a GCE type, as only N1
// types allow. A type with built-in GPUs has them in [InstanceType.GPU].
func (t *InstanceType) AttachesGPUs() bool { return false }

// AttachLimit is a number of GPUs that can be attached, and the largest machine that takes so few.
type AttachLimit struct{ Count, MaxVCPUs int }

// GuestGPU is a GCE accelerator type.
type GuestGPU struct {
	Model  string        // such as nvidia-tesla-t4; without a -vws suffix
	Limits []AttachLimit // by count; empty if the GPU only comes built in
	Series []string      // the series that have or take it
}

// LookupGuestGPU returns the GCE accelerator type of that name, or of its -vws variant.
func LookupGuestGPU(model string) (GuestGPU, bool) { return GuestGPU{}, false }

// GuestGPUModels returns the names of the known GCE accelerator types, in order.
func GuestGPUModels() []string { return nil }
