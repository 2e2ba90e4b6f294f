package selector_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/nodefit/nodefit/selector"
	"github.com/nodefit/nodefit/selector/catalog"
)

func lookup(t *testing.T, name string) *catalog.InstanceType {
	t.Helper()
	if found, ok := catalog.Embedded().Lookup(name); ok {
		return found
	}
	found, err := catalog.LookupGCE(name)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return found
}

func Example() {
	types := selector.Select(catalog.Embedded().All(),
		selector.Family.Is("m7i", "r7i"),
		selector.VCPUs.AtMost(4),
		selector.Memory.AtLeast(16*1024),
	)
	slices.SortFunc(types, selector.By(selector.Memory.Of, true))
	for _, t := range types {
		fmt.Println(t.Name, selector.FormatSize(float64(t.MemoryMiB)))
	}
	// Output:
	// r7i.xlarge 32GiB
	// m7i.xlarge 16GiB
	// r7i.large 16GiB
}

func ExampleExplain() {
	why, _ := selector.Explain(catalog.Embedded().All(), selector.Family.Is("m5"), selector.VCPUs.Exactly(6))
	fmt.Println(why.Last.Filter.Name, why.Last.Nearest)
	// Output: vcpus 6 [4 8]
}

func TestExplainNamesOnlyTheFiltersInConflict(t *testing.T) {
	why, ok := selector.Explain(catalog.Embedded().All(),
		selector.BareMetal.Is(false), selector.Architecture.Is("aarch64"), selector.VCPUs.AtLeast(2),
		selector.CPUManufacturer.Is("intel"), selector.Memory.AtLeast(1024),
	)
	if !ok || why.Last.Index != 3 || !slices.Equal(why.Conflict, []int{1, 3}) || len(why.Others) != 1 || why.Others[0].Index != 1 {
		t.Errorf("last %d, conflict %v, %d others", why.Last.Index, why.Conflict, len(why.Others))
	}
	if _, ok := selector.Explain(catalog.Embedded().All(), selector.VCPUs.Exactly(2)); ok {
		t.Error("a match was explained")
	}
}

func TestNearestValuesMatch(t *testing.T) {
	metrics := []selector.Metric{
		selector.VCPUs, selector.Memory, selector.MemoryPerVCPU, selector.GPUMemory, selector.MaxPods,
		selector.BaselineBandwidth, selector.NetworkPerformance, selector.InstanceStorage, selector.EBSBandwidth,
	}
	rapid.Check(t, func(t *rapid.T) {
		metric := rapid.SampledFrom(metrics).Draw(t, "metric")
		filter := metric.Exactly(float64(rapid.IntRange(0, 1<<20).Draw(t, "value")))
		why, _ := selector.Explain(catalog.Embedded().All(), filter)
		for _, text := range why.Last.Nearest {
			var value float64
			_, err := fmt.Sscan(text, &value)
			if metric.IsSize() {
				var mib int
				mib, err = selector.ParseSize(text)
				value = float64(mib)
			}
			if err != nil || len(selector.Select(catalog.Embedded().All(), metric.Exactly(value))) == 0 {
				t.Fatalf("%s suggests %s, which matches nothing (%v)", filter.Name, text, err)
			}
		}
	})
}

func TestOfferedIn(t *testing.T) {
	c := catalog.Embedded()
	m5 := lookup(t, "m5.large")
	for place, want := range map[string]bool{"us-east-1": true, "use1-az1": true, "use1-az3": false, "nowhere-1": true} {
		if got := selector.Matches(m5, selector.OfferedIn(c, place)); got != want {
			t.Errorf("m5.large in %s: %t", place, got)
		}
	}
	why, _ := selector.Explain(c.All(), selector.Name.Is("m5.large"), selector.OfferedIn(c, "use1-az3"))
	if diff := cmp.Diff(strings.Fields("use1-az1 use1-az2 use1-az4 use1-az5 use1-az6"), why.Last.Nearest); diff != "" {
		t.Errorf("other zones (-want +got):\n%s", diff)
	}
}

func TestParseSize(t *testing.T) {
	for text, want := range map[string]int{
		"4": 4096, "3.75": 3840, "0.613": 627, "512m": 512, "512 MiB": 512, "16gb": 16384, "16Gi": 16384, "1.5 TB": 1572864, "0": 0,
	} {
		if got, err := selector.ParseSize(text); err != nil || got != want {
			t.Errorf("ParseSize(%q) = %d, %v; want %d", text, got, err, want)
		}
	}
	for _, text := range []string{"", ".5", "5.", "1.5mb", "1.2345", "1.2.3", "-1", "4kb", "gb", "1e3", "99999999tb"} {
		if got, err := selector.ParseSize(text); err == nil {
			t.Errorf("ParseSize(%q) = %d, want an error", text, got)
		}
	}
}

func TestFormatSizeReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		mib := rapid.IntRange(0, 1<<26).Draw(t, "MiB")
		text := selector.FormatSize(float64(mib))
		if got, err := selector.ParseSize(text); err != nil || got != mib {
			t.Fatalf("%s reads back as %d, %v", text, got, err)
		}
	})
}
