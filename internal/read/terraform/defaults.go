package terraform

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/read"
)

// supplied tells which of a root's defaults are not what is deployed, for [eval.Inputs].
func (r *reading) supplied(dir string, environment read.Environment) func(name string, emptyDefault bool) string {
	o := r.outlines.of(dir)
	if !o.hasVariables {
		return nil
	}
	isLibrary := !o.isRoot && len(environment.VarFiles)+len(environment.Vars) == 0 && r.in.Roots[dir] == nil && r.looksPublished(dir)
	byTerragrunt := r.terragruntInputs(dir)
	return func(name string, emptyDefault bool) string {
		switch {
		case byTerragrunt[name]:
			return "var." + name + " is set by Terragrunt"
		// Its other defaults are the author's choices, and hold for any caller that leaves them.
		case isLibrary && emptyDefault:
			return "var." + name + " is left to the callers of this module, and none is in sight"
		}
		return ""
	}
}

// looksPublished reports whether a folder is laid out as a module for others to call, and has not been run.
func (r *reading) looksPublished(dir string) bool {
	if r.in.Files.IsFile(filepath.Join(dir, lockFile)) {
		return false
	}
	inside, _ := filepath.Rel(r.in.Files.Root(dir), dir)
	return r.in.Files.IsFile(filepath.Join(dir, "README.md")) || slices.Contains(strings.Split(filepath.ToSlash(inside), "/"), "modules")
}
