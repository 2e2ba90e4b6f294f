package source

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

func TestTracked(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	for name, c := range map[string]struct {
		command []string
		want    []string
	}{
		"version 2": {[]string{"status"}, []string{"eks/main.tf", "top.tf"}},
		"version 3": {[]string{"add", "--intent-to-add", "new.tf"}, []string{"eks/main.tf", "new.tf", "top.tf"}},
		"version 4": {command: []string{"update-index", "--index-version", "4"}},
		"split":     {command: []string{"update-index", "--split-index"}},
	} {
		top := t.TempDir()
		for _, file := range []string{"top.tf", "new.tf", "eks/main.tf", "eks/README.md", "vendor/main.tf"} {
			path := filepath.Join(top, file)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, nil, 0o600)); err != nil {
				t.Fatal(err)
			}
		}
		for _, args := range [][]string{{"init"}, {"add", "top.tf", "eks", "vendor"}, c.command} {
			if out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", top}, args...)...).CombinedOutput(); err != nil {
				t.Fatalf("git %v: %v: %s", args, err, out)
			}
		}
		files := New(top)
		var got []string
		for _, path := range files.Tracked(top, ".tf") {
			inside, _ := Within(top, path)
			got = append(got, filepath.ToSlash(inside))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
