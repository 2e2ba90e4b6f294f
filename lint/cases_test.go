package lint_test

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nodefit/nodefit/lint"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/rules"
)

const casesDir = "../testdata/cases"

// expectation is a case.json; testdata/README.md describes it.
type expectation struct {
	Expect []struct {
		Rule, File string
		Lines      [2]int
	}
	Quiet []string
}

func expectationOf(t *testing.T, name string) expectation {
	t.Helper()
	var want expectation
	content, err := os.ReadFile(filepath.Join(casesDir, name, "case.json"))
	if err == nil {
		err = json.Unmarshal(content, &want)
	}
	if err != nil {
		t.Fatal(err)
	}
	return want
}

// sides returns each case's "NAME/bad" and "NAME/good".
func sides(t *testing.T) []string {
	t.Helper()
	all, _ := fs.Glob(os.DirFS(casesDir), "*/[bg]*d")
	if len(all) == 0 {
		t.Fatal("no cases found")
	}
	return all
}

// eachSide runs a test on a scratch copy of each side of each case.
func eachSide(t *testing.T, test func(t *testing.T, side, dir string)) {
	t.Helper()
	for _, side := range sides(t) {
		t.Run(side, func(t *testing.T) {
			t.Parallel()
			test(t, side, scratchCopy(t, side))
		})
	}
}

func scratchCopy(t *testing.T, side string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(casesDir, side))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// contents returns the files under dir by absolute path.
func contents(t *testing.T, dir string) map[string][]byte {
	t.Helper()
	files := map[string][]byte{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[path], err = os.ReadFile(path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func in(dir string) lint.Options {
	return lint.Options{Settings: lint.Settings{WorkDir: dir, NoConfig: true}}
}

func run(t *testing.T, options lint.Options, paths ...string) *rules.Result {
	t.Helper()
	result, err := lint.Run(t.Context(), paths, options)
	if err != nil {
		t.Fatal(err)
	}
	for _, failure := range result.Failures {
		t.Errorf("%s:%d: %s", failure.File, failure.Line, failure.Message)
	}
	return result
}

// placed spells out each finding with its place.
func placed(result *rules.Result) []string {
	var lines []string
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s:%d:%d: %s %s [%s %s]: %s", f.File, f.Line, f.Column, f.Severity, f.Rule, f.Group, f.Environment, f.Message))
	}
	return lines
}

func TestCases(t *testing.T) {
	eachSide(t, func(t *testing.T, side, dir string) {
		t.Helper()
		want, result := expectationOf(t, filepath.Dir(side)), run(t, in(dir))
		if filepath.Base(side) == "bad" {
			for _, e := range want.Expect {
				if !slices.ContainsFunc(result.Findings, func(f rules.Finding) bool {
					return f.Rule == e.Rule && f.File == e.File && e.Lines[0] <= f.Line && f.Line <= e.Lines[1] && f.Help != ""
				}) {
					t.Errorf("no %s with help in %s:%v; got %q", e.Rule, e.File, e.Lines, placed(result))
				}
			}
			return
		}
		if result.Summary.Groups == 0 {
			t.Error("no node group found")
		}
		for _, e := range want.Expect {
			want.Quiet = append(want.Quiet, e.Rule)
		}
		for _, f := range result.Findings {
			if f.Severity == nodegroup.Error || slices.Contains(want.Quiet, f.Rule) {
				t.Errorf("false alarm at %s:%d: %s: %s", f.File, f.Line, f.Rule, f.Message)
			}
		}
	})
}
