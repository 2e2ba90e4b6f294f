package catalog

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestGCETypes(t *testing.T) {
	type facts struct {
		vcpus, mib, gpus int
		arch             Arch
		family           string
	}
	for name, want := range map[string]facts{
		"e2-micro":              {2, 1024, 0, AMD64, "e2"},
		"n1-highcpu-2":          {2, 1843, 0, AMD64, "n1"},
		"n2-highmem-128":        {128, 864 * 1024, 0, AMD64, "n2"},
		"c4-standard-2":         {2, 7 * 1024, 0, AMD64, "c4"},
		"t2a-standard-48":       {48, 192 * 1024, 0, ARM64, "t2a"},
		"g2-standard-24":        {24, 96 * 1024, 2, AMD64, "g2"},
		"g4-standard-6":         {6, 22 * 1024, 1, AMD64, "g4"},
		"a2-megagpu-16g":        {96, 1360 * 1024, 16, AMD64, "a2"},
		"custom-4-5120":         {4, 5120, 0, AMD64, "n1"},
		"n2-custom-2-32768-ext": {2, 32768, 0, AMD64, "n2"},
		"e2-custom-small-3072":  {2, 3072, 0, AMD64, "e2"},
		"g2-custom-4-20480":     {4, 20480, 1, AMD64, "g2"},
	} {
		typ, err := LookupGCE(name)
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := (facts{typ.VCPUs, typ.MemoryMiB, typ.GPUs(), typ.Arch(), typ.Family()}); got != want {
			t.Errorf("%s: %+v, want %+v", name, got, want)
		}
	}
	if names := GCENames(); len(slices.Compact(slices.Clone(names))) != len(names) || !slices.IsSorted(names) {
		t.Error("the names must be in order, each once")
	}
}

func TestGCERefusals(t *testing.T) {
	for name, want := range map[string]string{
		"n2-custom-3-4096":      "an even number of vCPUs",
		"n2d-custom-6-8192":     "2, 4 or 8 vCPUs",
		"custom-2-4000":         "a multiple of 256",
		"custom-2-1024":         "at least 2048 MiB",
		"n2-custom-2-32768":     "unless the name ends in -ext",
		"e2-custom-2-32768-ext": "no extended memory",
		"c2-custom-4-8192":      "has no custom types",
		"n2-custom-4":           "is written",
	} {
		if _, err := LookupGCE(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", name, err, want)
		}
	}
	for _, name := range []string{"", "m5.large", "n2-standard-3", "z9-custom-2-4096"} {
		if _, err := LookupGCE(name); !errors.Is(err, ErrUnknownMachineType) {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestGCEDisksAndGPUs(t *testing.T) {
	n1, _ := LookupGCE("custom-4-5120")
	n4, _ := LookupGCE("n4-standard-4")
	if n1.CannotBootFrom("pd-standard") || !n4.CannotBootFrom("pd-standard") || n4.BootDiskTypes()[0] != "hyperdisk-balanced" {
		t.Error("N1 boots from pd-standard, and N4 only from Hyperdisk")
	}
	if !n1.AttachesGPUs() || n4.AttachesGPUs() {
		t.Error("only N1 attaches GPUs")
	}
	if t4, _ := LookupGuestGPU("nvidia-tesla-t4-vws"); len(t4.Limits) != 3 || !slices.Equal(t4.Series, []string{"n1"}) {
		t.Errorf("T4: %+v", t4)
	}
	if l4, _ := LookupGuestGPU("nvidia-l4"); len(l4.Limits) != 0 || !slices.Equal(l4.Series, []string{"g2"}) {
		t.Errorf("L4: %+v", l4)
	}
}

func FuzzLookupGCE(f *testing.F) {
	for _, seed := range []string{"custom", "n2-custom-ext", "e2-custom-micro-1024", "n4-custom-2-4096-ext"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, name string) {
		if typ, err := LookupGCE(name); err == nil && (typ.Name != name || typ.VCPUs <= 0 || typ.MemoryMiB <= 0) {
			t.Errorf("%q gives %+v", name, typ)
		}
	})
}
