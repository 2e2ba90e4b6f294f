// Package image describes node images, and says whether an instance type fits one.
package image

import (
	"strconv"
	"strings"

	"github.com/nodefit/nodefit/selector/catalog"
)

// OS is an image's operating system. The empty string means that it is not known.
type OS string

// The operating systems that differ in how a node boots.
const (
	AL2          OS = "AL2"
	AL2023       OS = "AL2023"
	Bottlerocket OS = "Bottlerocket"
	Windows      OS = "Windows"
	Ubuntu       OS = "Ubuntu"
	OtherLinux   OS = "Linux"
)

// RootDevice is the device that the OS boots from, or "" if that is not known.
func (os OS) RootDevice() string {
	switch os {
	case AL2, AL2023, Bottlerocket:
		return "/dev/xvda"
	case Windows, Ubuntu:
		return "/dev/sda1"
	}
	return ""
}

// DataDevice is the device that fills up with images and pods, and so the one
// to enlarge. Only on Bottlerocket does it differ from the root device.
func (os OS) DataDevice() string {
	if os == Bottlerocket {
		return "/dev/xvdb"
	}
	return os.RootDevice()
}

// Drivers says which accelerator drivers an image carries.
type Drivers uint8

// With DriversUnstated nothing is known, or the tool picks or installs the
// drivers, so no type misfits for want of one.
const (
	DriversUnstated Drivers = iota
	NoDrivers
	NVIDIA
	Neuron
	NVIDIAAndNeuron
)

// HasNVIDIA reports whether the image is known to carry NVIDIA's driver.
func (d Drivers) HasNVIDIA() bool { return d == NVIDIA || d == NVIDIAAndNeuron }

// HasNeuron reports whether the image is known to carry the Neuron driver.
func (d Drivers) HasNeuron() bool { return d == Neuron || d == NVIDIAAndNeuron }

// String is "none", "nvidia", "neuron", "nvidia+neuron" or "unstated".
func (d Drivers) String() string {
	switch d {
	case NoDrivers:
		return "none"
	case NVIDIA:
		return "nvidia"
	case Neuron:
		return "neuron"
	case NVIDIAAndNeuron:
		return "nvidia+neuron"
	}
	return "unstated"
}

// Image is what is known about a node image. The zero value knows nothing, and fits every type.
type Image struct {
	Name    string
	OS      OS
	Arch    catalog.Arch // "" when the tool picks an image for each type
	Drivers Drivers
	// Accelerated marks an image built for accelerator types. Plain
	// Bottlerocket is not one, although it carries the Neuron driver.
	Accelerated bool
	// Oldest and Newest bound the Kubernetes 1.x minor versions that the image
	// is built for. 0 is no bound.
	Oldest, Newest int
}

// BuiltFor reports whether the image exists for Kubernetes 1.minor.
func (img Image) BuiltFor(minor int) bool {
	return minor >= img.Oldest && (img.Newest == 0 || minor <= img.Newest)
}

// Minor returns 30 for the Kubernetes versions "1.30", "v1.30.2" and "1.30.2-eks-1a2b".
func Minor(version string) (int, bool) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(strings.TrimSpace(version), "v"), "1.")
	if !ok {
		return 0, false
	}
	if end := strings.IndexAny(rest, ".-+"); end >= 0 {
		rest = rest[:end]
	}
	minor, err := strconv.Atoi(rest)
	return minor, err == nil
}
