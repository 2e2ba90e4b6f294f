package image_test

import (
	"testing"

	"github.com/nodefit/nodefit/selector/catalog"
	"github.com/nodefit/nodefit/selector/image"
)

func TestMisfit(t *testing.T) {
	for _, c := range []struct {
		amiType, name string
		want          image.Misfit
	}{
		{"AL2023_x86_64_STANDARD", "m5.large", image.Fits},
		{"AL2023_x86_64_STANDARD", "t2.micro", image.Fits}, // also i386
		{"AL2023_x86_64_STANDARD", "g4ad.xlarge", image.Fits},
		{"AL2023_x86_64_STANDARD", "m7g.large", image.WrongArch},
		{"AL2023_x86_64_STANDARD", "mac1.metal", image.Unsupported},
		{"AL2023_x86_64_STANDARD", "g6f.large", image.MissingDriver},
		{"AL2023_x86_64_STANDARD", "trn1.2xlarge", image.MissingDriver},
		{"AL2023_ARM_64_STANDARD", "a1.large", image.Unsupported},
		{"AL2_ARM_64", "a1.large", image.Fits},
		{"AL2023_x86_64_NVIDIA", "g5g.xlarge", image.WrongArch},
		{"AL2023_x86_64_NVIDIA", "inf2.xlarge", image.WrongAccelerator},
		{"AL2023_x86_64_NVIDIA", "m5.large", image.NoAccelerator},
		{"AL2_x86_64_GPU", "inf2.xlarge", image.Fits},
		{"BOTTLEROCKET_x86_64", "inf2.xlarge", image.Fits},
		{"BOTTLEROCKET_x86_64", "g5.xlarge", image.MissingDriver},
		{"WINDOWS_CORE_2022_x86_64", "g4ad.xlarge", image.AcceleratorOnWindows},
		{"WINDOWS_CORE_2022_x86_64", "trn1.2xlarge", image.AcceleratorOnWindows},
		{"CUSTOM", "mac1.metal", image.Fits},
		{"CUSTOM", "g5g.xlarge", image.Fits},
	} {
		img, _ := image.ByAMIType(c.amiType)
		typ, _ := catalog.Embedded().Lookup(c.name)
		if got := img.Misfit(typ); got != c.want {
			t.Errorf("%s on %s: %s, want %s", c.amiType, c.name, got, c.want)
		}
	}
}

func TestPick(t *testing.T) {
	for _, c := range []struct {
		os         image.OS
		name, want string
	}{
		{image.AL2023, "m7g.large", "AL2023_ARM_64_STANDARD"},
		{image.AL2023, "g5g.xlarge", "AL2023_ARM_64_NVIDIA"},
		{image.AL2023, "trn1.2xlarge", "AL2023_x86_64_NEURON"},
		{image.Bottlerocket, "p5.48xlarge", "BOTTLEROCKET_x86_64_NVIDIA"},
		{image.Windows, "m5.large", "WINDOWS_CORE_2022_x86_64"},
		{image.Windows, "m7g.large", ""},
		{image.Ubuntu, "m5.large", ""},
		{"", "m5.large", ""},
	} {
		typ, _ := catalog.Embedded().Lookup(c.name)
		if got, ok := image.Pick(c.os, typ); got.Name != c.want || ok != (c.want != "") {
			t.Errorf("%s for %s: %q, want %q", c.os, c.name, got.Name, c.want)
		}
	}
}

func TestKubernetesVersions(t *testing.T) {
	for version, want := range map[string]int{"1.30": 30, "v1.29.4": 29, "1.31.2-eks-1a2b": 31, "latest": 0, "2.0": 0, "1.x": 0} {
		if got, ok := image.Minor(version); got != want || ok != (want > 0) {
			t.Errorf("Minor(%q) = %d, %t", version, got, ok)
		}
	}
	for minor, want := range map[int]image.OS{0: image.AL2023, 29: image.AL2, 30: image.AL2023} {
		if got := image.Default(minor).OS; got != want {
			t.Errorf("the default on 1.%d is %s, want %s", minor, got, want)
		}
	}
	if al2, _ := image.ByAMIType("AL2_x86_64"); !al2.BuiltFor(32) || al2.BuiltFor(33) {
		t.Error("AL2 ends with 1.32")
	}
}

func TestOnlyBottlerocketFillsAnotherDevice(t *testing.T) {
	for os, want := range map[image.OS][2]string{
		image.AL2023: {"/dev/xvda", "/dev/xvda"}, image.Bottlerocket: {"/dev/xvda", "/dev/xvdb"},
		image.Windows: {"/dev/sda1", "/dev/sda1"}, image.OtherLinux: {},
	} {
		if got := [2]string{os.RootDevice(), os.DataDevice()}; got != want {
			t.Errorf("%s: %q, want %q", os, got, want)
		}
	}
}
