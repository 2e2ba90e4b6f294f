package policies

import (
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/format"
)

var shippedFolders = []string{"builtin", "../examples/policies"}

func readShipped(t *testing.T, dir string) bundle {
	t.Helper()
	found, err := readFolders([]string{dir})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func TestShippedPoliciesFitTheSchema(t *testing.T) {
	for _, dir := range shippedFolders {
		if _, err := readShipped(t, dir).rules(); err != nil {
			t.Error(err)
		}
	}
}

func TestShippedPoliciesCompileInStrictMode(t *testing.T) {
	for _, dir := range shippedFolders {
		if err := compile(newCompiler().WithStrict(true), readShipped(t, dir).modules); err != nil {
			t.Error(err)
		}
	}
}

func TestShippedPoliciesAreFormatted(t *testing.T) {
	for _, dir := range shippedFolders {
		for path, source := range readShipped(t, dir).sources {
			formatted, err := format.Source(path, []byte(source))
			if err != nil || string(formatted) != source {
				t.Errorf("%s differs from what `opa fmt` makes of it (error: %v):\n%s", path, err, formatted)
			}
		}
	}
}

func TestShippedPoliciesPassTheirOwnTests(t *testing.T) {
	for _, dir := range shippedFolders {
		found := readShipped(t, dir)
		results, err := runTests(t.Context(), found.modules)
		if err != nil {
			t.Fatal(err)
		}
		for _, result := range results {
			if result.Status != TestPassed {
				t.Errorf("%s:%d: %s %s: %s\n%s", result.File, result.Line, result.Name, result.Status, result.Message, result.Output)
			}
		}
		for _, paths := range found.packages() {
			testFile := strings.TrimSuffix(paths[0], ".rego") + "_test.rego"
			if !slices.ContainsFunc(results, func(r TestResult) bool { return r.File == testFile }) {
				t.Errorf("%s has no tests", paths[0])
			}
		}
	}
}

func BenchmarkDeclareBuiltin(b *testing.B) {
	for b.Loop() {
		declareBuiltin()
	}
}

func BenchmarkCompileBuiltin(b *testing.B) {
	for _, rule := range Builtin() {
		name := strings.ReplaceAll(rule.ID, "-", "_")
		file := "builtin/" + name + ".rego"
		source, _ := builtinFiles.ReadFile(file)
		b.Run(rule.ID, func(b *testing.B) {
			for b.Loop() {
				if _, err := compileBuiltin(name, file, string(source)); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
