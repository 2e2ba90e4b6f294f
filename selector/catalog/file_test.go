package catalog

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// version1 stands for the files that users have committed. Never regenerate it.
const version1 = "testdata/version1.tsv"

func readVersion1(tb testing.TB) string {
	tb.Helper()
	content, err := os.ReadFile(version1)
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}

func openText(t *testing.T, text string) (*Catalog, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "catalog.tsv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Open(path)
}

func TestVersion1AlwaysOpens(t *testing.T) {
	c, err := Open(version1)
	if err != nil {
		t.Fatal(err)
	}
	card := Card{Interfaces: 15, BaselineGbps: 100, PeakGbps: 100, EFA: true}
	want := &InstanceType{
		Name: "p4d.24xlarge", Cloud: AWS, VCPUs: 96, Cores: 48, ThreadsPerCore: 2, MemoryMiB: 1179648,
		Architectures: []Arch{AMD64}, CPUManufacturer: "Intel", ClockGHz: 3, Hypervisor: "nitro",
		CurrentGeneration: true, DedicatedHosts: true,
		UsageClasses: []UsageClass{CapacityBlock, OnDemand, Spot}, RootDeviceTypes: []string{"ebs"},
		VirtualizationTypes: []string{"hvm"}, PlacementStrategies: []string{"cluster", "partition", "spread"},
		GPU: Device{Manufacturer: "NVIDIA", Model: "A100", Count: 8, MemoryMiB: 40960},
		Network: Network{
			Performance: "4x 100 Gigabit", Interfaces: 60, IPv4PerInterface: 50, IPv6: true, ENA: true,
			EncryptionInTransit: true, EFAInterfaces: 4, Cards: []Card{card, card, card, card},
		},
		Storage: Storage{TotalGB: 8000, Disks: 8, DiskType: "ssd", NVMe: true, Encrypted: true},
		EBS: EBS{
			Optimized: true, OptimizedByDefault: true, NVMe: true, Encryption: true, BaselineMbps: 19000, MaximumMbps: 19000,
			BaselineMBps: 2375, MaximumMBps: 2375, BaselineIOPS: 80000, MaximumIOPS: 80000,
		},
	}
	if diff := cmp.Diff(want, mustLookUp(t, c, want.Name)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if mustLookUp(t, c, "g6f.large").GPUFraction != 0.125 || mustLookUp(t, c, "inf2.xlarge").Neuron.Count != 1 ||
		!mustLookUp(t, c, "f2.6xlarge").FPGA.Present() || !mustLookUp(t, c, "vt1.3xlarge").Media.Present() {
		t.Error("an accelerator is misread")
	}
	if c.Info().Date != "2026-12-01" || !c.Exists("p2.xlarge") || !slices.Equal(c.ZoneIDs("eu-west-1"), []string{"euw1-az1"}) {
		t.Errorf("date %s, names %q, zones %q", c.Info().Date, c.Names(), c.ZoneIDs("eu-west-1"))
	}

	for question, want := range map[[2]string]Offering{
		{"p4d.24xlarge", "eu-west-1"}:  Offered,
		{"p4d.24xlarge", "eu-west-1a"}: NotOffered,
		{"g6f.large", "us-east-1"}:     OfferingUnknown, // newer than that region's data
		{"m5.large", "us-west-2"}:      OfferingUnknown,
		{"p2.xlarge", "eu-west-1"}:     OfferingUnknown,
	} {
		if got := c.Offering(question[0], question[1]); got != want {
			t.Errorf("offering of %s: %d, want %d", question, got, want)
		}
	}

	for key, want := range map[PriceKey]struct {
		region string
		hourly float64
	}{
		{"eu-west-1", OnDemand}: {"eu-west-1", 0.107},
		{"eu-west-1", Spot}:     {"eu-west-1", 0.041},
		{"us-west-2", OnDemand}: {ReferenceRegion, 0.096},
		{"us-west-2", Spot}:     {},
	} {
		list, _ := c.Prices(key.Region, key.Class)
		if hourly, _ := list.Hourly("m5.large"); list.Region != want.region || hourly != want.hourly {
			t.Errorf("%v: %v from %q, want %v", key, hourly, list.Region, want)
		}
		if hourly, ok := list.Hourly("g6f.large"); ok {
			t.Errorf("%v: a missing price is %v", key, hourly)
		}
	}
}

func TestAFileSurvivesWindows(t *testing.T) {
	text := readVersion1(t)
	c, err := openText(t, "\ufeff"+strings.ReplaceAll(text, "\n", "\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(text, string(c.Snapshot().Encode())); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestDamageIsFoundOnOpening(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"nodefit-catalog", "name", "is not a nodefit catalog"},
		{"catalog\t1", "catalog\t2", `format "2", and this nodefit reads format 1`},
		{"\nend\n", "\n", "cut short"},
		{"m5.large\t2", "m5.large\ttwo", `catalog.tsv:9: damaged catalog: type m5.large: vcpus cannot be "two"`},
		{"m5.large\t2", "m5.large\t", "type m5.large has no vCPUs"},
		{"\t3.1\t", "\tNaN\t", `ghz cannot be "NaN"`},
		{"type\tm5.large", "type\ta1.large", "out of order"},
		{"place\tus-east-1", "place\tap-east-1", `place "ap-east-1" is out of order`},
		{"name\tp2", "<<<<<<< HEAD\nname\tp2", "unknown kind of line"},
		{"us-east-1\t20\t", "us-east-1\t2\t", "offerings of us-east-1 do not match"},
		{"0.107", "cheap", `"cheap" is not a price`},
		{"0.107", "Inf", `"Inf" is not a price`},
		{"0.107,", "0.107", "5 prices for 6 types"},
	} {
		_, err := openText(t, strings.Replace(readVersion1(t), c.old, c.new, 1))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q for %q: %v, want %q", c.new, c.old, err, c.want)
		}
	}
}

// FuzzOpen shows that a file that opens can be used in full, and written again.
func FuzzOpen(f *testing.F) {
	f.Add(readVersion1(f))
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse(text, "fuzz")
		if err != nil || c.verify() != nil {
			return
		}
		for typ := range c.All() {
			typ.MaxPodsWithPrefixes()
		}
		if rows := strings.Count(string(c.Snapshot().Encode()), "\n"+tagType); rows != c.Len() {
			t.Errorf("wrote %d of %d types", rows, c.Len())
		}
	})
}
