//go:build integration

package refresh

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nodefit/nodefit/selector/catalog"
)

// The embedded catalog came from moto, so a refresh from moto must agree with it.
func TestMotoGivesTheEmbeddedFacts(t *testing.T) {
	if os.Getenv("MOTO_VERSION") == "" {
		t.Fatal("run this through tools/with-moto.sh, as make integration does")
	}
	// Starting from nothing shows that every fact was fetched, not kept.
	file := filepath.Join(t.TempDir(), "catalog.tsv")
	empty := catalog.NewSnapshot()
	if err := os.WriteFile(file, empty.Encode(), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AWS_MAX_ATTEMPTS", "1") // moto has no Pricing API, however often it is asked
	result, c := mustRun(t, Request{File: file, Regions: []string{"eu-central-1", "ca-west-1"}})

	got, want := c.Snapshot(), catalog.Embedded().Snapshot()
	if diff := cmp.Diff(want.Types, got.Types); diff != "" {
		t.Errorf("types (-embedded +moto):\n%s", diff)
	}
	if len(got.Offerings) != 2*(1+3+3) {
		t.Errorf("%d places, want two regions with three zones each, by name and id", len(got.Offerings))
	}
	for place, offered := range got.Offerings {
		if diff := cmp.Diff(want.Offerings[place], offered); diff != "" {
			t.Errorf("%s (-embedded +moto):\n%s", place.Name, diff)
		}
	}
	if len(hourly(c, "eu-central-1", catalog.Spot)) == 0 || len(result.Warnings) != 2 {
		t.Errorf("want spot prices, and a warning for each region's on-demand prices: %+v", result)
	}
}
