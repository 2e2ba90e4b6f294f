package terraform

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// terragruntFiles is what the Terragrunt files of one repository say, as far as their text shows it.
type terragruntFiles struct {
	// modules are the last names of their sources, and folders those that they are in.
	modules, folders map[string]bool
	// keys are the names that they set. Includes and merges can make any of them an input of any module.
	keys map[string]bool
}

// terragruntInputs returns the variables that Terragrunt may give to the module in a folder.
func (r *reading) terragruntInputs(dir string) map[string]bool {
	top := r.in.Files.Root(dir)
	if !r.isTerragruntNear(dir, top) {
		return nil
	}
	once, _ := r.terragrunt.LoadOrStore(top, sync.OnceValue(func() terragruntFiles { return r.scanTerragrunt(top) }))
	if all := once.(func() terragruntFiles)(); all.folders[dir] || all.modules[filepath.Base(dir)] {
		return all.keys
	}
	return nil
}

// isTerragruntNear looks in and above a folder for Terragrunt's usual names, which spares other repositories a search.
func (r *reading) isTerragruntNear(dir, top string) bool {
	near, ok := r.nearTerragrunt.Load(dir)
	if ok {
		return near.(bool)
	}
	entries, _ := r.in.Files.ReadDir(dir)
	found := false
	for _, entry := range entries {
		name := entry.Name()
		found = found || strings.HasPrefix(name, "terragrunt") || slices.Contains([]string{"root.hcl", "live", "_envcommon"}, name)
	}
	found = found || dir != top && dir != filepath.Dir(dir) && r.isTerragruntNear(filepath.Dir(dir), top)
	r.nearTerragrunt.Store(dir, found)
	return found
}

func (r *reading) scanTerragrunt(top string) terragruntFiles {
	all := terragruntFiles{modules: map[string]bool{}, folders: map[string]bool{}, keys: map[string]bool{}}
	paths, _ := r.in.Files.Walk(top, ".hcl")
	for _, path := range paths {
		if filepath.Base(path) == lockFile {
			continue
		}
		if filepath.Base(path) == "terragrunt.hcl" {
			all.folders[filepath.Dir(path)] = true
		}
		text, _ := r.in.Files.Peek(path)
		for line := range codeLines(text) {
			key, value, assigns := strings.Cut(line, "=")
			if key = strings.Trim(key, " \t\""); !assigns {
				continue
			}
			all.keys[key] = true
			if strings.Contains(key, "source") {
				// A source may be computed, or name this repository by its address, so only its end is compared.
				value, _, _ = strings.Cut(value[:max(strings.LastIndexByte(value, '"'), 0)], "?")
				value = strings.TrimRight(value, "/.")
				all.modules[value[strings.LastIndexAny(value, `/"`)+1:]] = true
			}
		}
	}
	return all
}
