// Package pulumi reads the node groups of Pulumi programs, previews and stack exports.
//
// Each language is lowered to one expression tree (expr), which one evaluator
// (eval) turns into resources without running anything. Previews and exports
// (state) give resources directly. What becomes of them is known in one place (eks).
package pulumi

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/pulumi/dependency"
	"github.com/nodefit/nodefit/internal/read/pulumi/program"
	"github.com/nodefit/nodefit/internal/read/pulumi/state"
)

// Reader is Pulumi's [read.Reader].
type Reader struct{}

// Claims implements [read.Reader].
func (Reader) Claims(file read.Candidate) bool {
	switch {
	case file.Stdin:
		return state.Is(file.Text()) || isYAMLProgram(file.Text()) || importsSDK(file.Text()) && mentionsGroups(file.Text())
	// A program may read any file.
	case file.Named, isProjectFile(file.Path):
		return true
	case file.Ext() == ".json":
		return state.Is(file.Text())
	}
	return program.IsSource(file.Path) && mentionsGroups(file.Text())
}

func isProjectFile(path string) bool {
	return slices.Contains(program.ProjectFiles[:], filepath.Base(path))
}

// run is one call of Read.
type run struct {
	*read.Input
	cache *program.Cache
	// given holds the claimed files: a project is checked if it reads one of them.
	given map[string]bool
	// givesData says that one of them is neither a module nor a file of Pulumi's own, so that a program may open it.
	givesData bool
}

// Read implements [read.Reader].
func (Reader) Read(in *read.Input, files []read.Candidate) read.Result {
	r := &run{Input: in, cache: &program.Cache{Files: in.Files}, given: map[string]bool{}}
	var states, sources []string
	projects := map[string]bool{}
	for _, file := range files {
		if r.given[file.Path] = true; isProjectFile(file.Path) {
			projects[file.Path] = true
			continue
		}
		text := ""
		if file.MayBeManifest() || program.IsSource(file.Path) {
			text, _ = in.Files.Peek(file.Path)
		}
		switch {
		case state.Is(text):
			states = append(states, file.Path)
			continue
		case file.Stdin && isYAMLProgram(text):
			projects[file.Path] = true
		case (file.Stdin || program.IsSource(file.Path)) && mentionsGroups(text):
			sources = append(sources, file.Path)
		}
		if !file.Stdin {
			r.givesData = r.givesData || !program.IsSource(file.Path) && program.StackName(file.Path) == ""
			r.addReaders(projects, file, text)
		}
	}

	result := read.Each(in, slices.Sorted(maps.Keys(projects)), r.readProject)
	used := map[string]bool{}
	for _, file := range result.Files {
		used[file.Abs] = true
	}
	result.Add(r.readStrays(slices.DeleteFunc(sources, func(path string) bool { return used[path] })))
	result.Add(read.Each(in, states, r.readState))
	return result
}

// addReaders adds the projects that may read a file: those above it and, unless
// it is evidently another tool's, all others of its repository.
func (r *run) addReaders(projects map[string]bool, file read.Candidate, text string) {
	found := program.Above(r.Files, filepath.Dir(file.Path))
	switch file.Ext() {
	case ".tf", ".tofu", ".tfvars", ".hcl", ".md", ".rego":
	default:
		isManifest := !program.IsSource(file.Path) && !dependency.IsFile(filepath.Base(file.Path)) &&
			(strings.Contains(text, "apiVersion") && !strings.Contains(text, "node.eks.aws") || strings.Contains(text, "AWS::"))
		if !isManifest {
			all, _ := r.Files.Walk(r.Files.Root(file.Path), program.ProjectFiles[:]...)
			found = append(found, all...)
		}
	}
	for _, path := range found {
		if isProjectFile(path) {
			projects[path] = true
		}
	}
}
