package catalog

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustLookUp(t *testing.T, c *Catalog, name string) *InstanceType {
	t.Helper()
	found, ok := c.Lookup(name)
	if !ok {
		t.Fatalf("no type %s", name)
	}
	return found
}

func TestEmbeddedCatalogIsWhole(t *testing.T) {
	c := Embedded()
	if err := c.verify(); err != nil {
		t.Fatal(err)
	}
	if c.Len() < 1187 || len(c.Regions()) < 30 {
		t.Errorf("%d types in %d regions", c.Len(), len(c.Regions()))
	}
	for typ := range c.All() {
		if typ.VCPUs == 0 || typ.MemoryMiB == 0 || typ.Arch() == "" || len(typ.Network.Cards) == 0 || typ.MaxPods() == 0 {
			t.Errorf("%s lacks basic facts: %+v", typ.Name, typ)
		}
		if typ.HasEFA() != slices.ContainsFunc(typ.Network.Cards, func(card Card) bool { return card.EFA }) {
			t.Errorf("the cards of %s disagree with its EFA support", typ.Name)
		}
	}
	if string(c.Snapshot().Encode()) != embeddedSnapshot {
		t.Error("ec2.tsv is not as Encode writes it; run make catalog")
	}
}

// Rows are decoded into one scratch value, so nothing of a row may show in the next.
func TestWhereDecodesAsLookupDoes(t *testing.T) {
	scanned, _ := parse(embeddedSnapshot, EmbeddedSource)
	alone, _ := parse(embeddedSnapshot, EmbeddedSource)
	for _, typ := range slices.Collect(scanned.Where(func(t *InstanceType) bool { return t.VCPUs != 8 })) {
		if diff := cmp.Diff(mustLookUp(t, alone, typ.Name), typ); diff != "" {
			t.Fatalf("%s (-lookup +where):\n%s", typ.Name, diff)
		}
	}
}

func TestDerivedFacts(t *testing.T) {
	type facts struct {
		Arch                       Arch
		Generation, GPUs, Pods     int
		Gbps                       float64
		Nitro, Neuron, Accelerated bool
	}
	for name, want := range map[string]facts{
		"t2.micro":        {Arch: AMD64, Generation: 2, Pods: 4},
		"m6i.large":       {Arch: AMD64, Generation: 6, Pods: 29, Gbps: 12.5, Nitro: true},
		"a1.metal":        {Arch: ARM64, Generation: 1, Pods: 234, Gbps: 10, Nitro: true},
		"g6f.large":       {Arch: AMD64, Generation: 6, GPUs: 1, Pods: 20, Gbps: 10, Nitro: true, Accelerated: true},
		"p4d.24xlarge":    {Arch: AMD64, Generation: 4, GPUs: 8, Pods: 737, Gbps: 400, Nitro: true, Accelerated: true},
		"p5.48xlarge":     {Arch: AMD64, Generation: 5, GPUs: 8, Pods: 100, Gbps: 3200, Nitro: true, Accelerated: true},
		"trn1.2xlarge":    {Arch: AMD64, Generation: 1, Pods: 58, Gbps: 12.5, Nitro: true, Neuron: true, Accelerated: true},
		"u-6tb1.56xlarge": {Arch: AMD64, Pods: 737, Gbps: 100, Nitro: true},
	} {
		typ := mustLookUp(t, Embedded(), name)
		gbps, _ := typ.Network.AdvertisedGbps()
		got := facts{typ.Arch(), typ.Generation(), typ.GPUs(), typ.MaxPods(), gbps, typ.Nitro(), typ.HasNeuron(), typ.Accelerated()}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if cards := mustLookUp(t, Embedded(), "p6-b300.48xlarge").Network.Cards; len(cards) != 17 || cards[0].EFA || !cards[16].EFA {
		t.Errorf("p6-b300 has 17 cards, and EFAs on all but the first: %+v", cards)
	}
}

func TestANameMayExistWithoutHardware(t *testing.T) {
	c := Embedded()
	if _, ok := c.Lookup("p2.xlarge"); ok || !c.Exists("p2.xlarge") || !slices.Contains(c.Names(), "p2.xlarge") || c.Exists("p2.tiny") {
		t.Error("the retired p2.xlarge must be known by name alone")
	}
}
