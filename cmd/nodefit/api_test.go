package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/nodefit/nodefit/lint"
)

const apiFile = "../../testdata/api.txt"

// TestAPIIsRecorded makes each change to what others build on show up in review.
func TestAPIIsRecorded(t *testing.T) {
	current := slices.Concat(goAPI(t), commandAPI(newRootCommand()))
	all, err := lint.Rules(lint.Settings{NoConfig: true})
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range all {
		current = append(current, "rule "+rule.ID)
	}
	slices.Sort(current)
	if *update {
		if err := os.WriteFile(apiFile, []byte(strings.Join(current, "\n")+"\n"), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	content, err := os.ReadFile(apiFile)
	if err != nil {
		t.Fatal(err)
	}
	recorded := strings.Split(strings.TrimSpace(string(content)), "\n")
	for _, line := range recorded {
		if !slices.Contains(current, line) {
			t.Errorf("gone, which breaks users: %s", line)
		}
	}
	for _, line := range current {
		if !slices.Contains(recorded, line) {
			t.Errorf("new, and a promise once released; record it with -update: %s", line)
		}
	}
}

func commandAPI(cmd *cobra.Command) []string {
	lines := []string{"command " + cmd.CommandPath()}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		line := fmt.Sprintf("command %s --%s %s %q", cmd.CommandPath(), flag.Name, flag.Value.Type(), flag.DefValue)
		if flag.Shorthand != "" {
			line += " -" + flag.Shorthand
		}
		lines = append(lines, line)
	})
	for _, sub := range cmd.Commands() {
		lines = append(lines, commandAPI(sub)...)
	}
	return lines
}

func goAPI(t *testing.T) []string {
	t.Helper()
	const module = "github.com/nodefit/nodefit/"
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}", module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for entry := range strings.Lines(string(listing)) {
		path, export, _ := strings.Cut(strings.TrimSpace(entry), " ")
		name := strings.TrimPrefix(path, module)
		if strings.Contains(name, "internal/") || strings.HasPrefix(name, "cmd/") || strings.HasPrefix(name, "examples/") || export == "" {
			continue
		}
		open := func(string) (io.ReadCloser, error) { return os.Open(export) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, exported := range pkg.Scope().Names() {
			for _, line := range describe(pkg.Scope().Lookup(exported)) {
				lines = append(lines, "package "+name+": "+line)
			}
		}
	}
	return lines
}

// describe gives each exported name, field and method a line, so that adding one changes no other.
func describe(object types.Object) []string {
	if !object.Exported() {
		return nil
	}
	short := func(other *types.Package) string {
		if other == object.Pkg() {
			return ""
		}
		return other.Name()
	}
	named, ok := object.Type().(*types.Named)
	if _, isType := object.(*types.TypeName); !isType || !ok {
		if constant, ok := object.(*types.Const); ok {
			return []string{types.ObjectString(object, short) + " = " + constant.Val().String()}
		}
		return []string{types.ObjectString(object, short)}
	}

	lines := []string{types.ObjectString(object, short)}
	if structure, ok := named.Underlying().(*types.Struct); ok {
		lines[0] = "type " + object.Name() + " struct"
		for i := range structure.NumFields() {
			if field := structure.Field(i); field.Exported() {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s, %s %s %s", lines[0], field.Name(), types.TypeString(field.Type(), short), structure.Tag(i))))
			}
		}
	}
	for method := range named.Methods() {
		lines = append(lines, describe(method)...)
	}
	return lines
}
