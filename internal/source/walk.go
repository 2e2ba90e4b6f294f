package source

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"
)

// foreignFolders hold other people's code, downloaded or generated.
var foreignFolders = []string{
	".git", ".terraform", ".terragrunt-cache", ".venv", "__pycache__", "node_modules", "site-packages", "vendor",
}

// Walk lists the files under a folder by name. It leaves out what git ignores,
// folders of downloaded code, and links to folders. The error names a folder
// that could not be listed; the other files are still returned.
func (f *FS) Walk(dir string) ([]string, error) {
	return f.walks.get(dir, func() ([]string, error) {
		w := walker{fs: f}
		relative, patterns := f.inheritedIgnores(dir)
		w.walk(dir, relative, patterns)
		return w.files, w.err
	})
}

type walker struct {
	fs    *FS
	files []string
	err   error
}

func (w *walker) walk(dir string, relative []string, patterns []gitignore.Pattern) {
	entries, err := w.fs.disk.readDir(dir)
	if err != nil && w.err == nil {
		w.err = w.fs.fail(dir, err)
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == ".gitignore" }) {
		patterns = slices.Concat(patterns, w.fs.ignorePatterns(filepath.Join(dir, ".gitignore"), relative))
	}
	ignored := gitignore.NewMatcher(patterns)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		entryRelative := append(slices.Clip(relative), entry.Name())
		switch {
		case ignored.Match(entryRelative, entry.IsDir()):
		case entry.IsDir():
			if !slices.Contains(foreignFolders, entry.Name()) {
				w.walk(path, entryRelative, patterns)
			}
		case entry.Type().IsRegular() || w.fs.IsFile(path):
			w.files = append(w.files, path)
		}
	}
}

// inheritedIgnores returns dir's place in its repository and the patterns from the folders above it.
func (f *FS) inheritedIgnores(dir string) (relative []string, patterns []gitignore.Pattern) {
	root := f.repository(dir)
	if root == "" {
		return nil, nil
	}
	patterns = f.ignorePatterns(filepath.Join(root, ".git", "info", "exclude"), nil)
	if dir == root {
		return nil, patterns
	}
	below, _ := Within(root, dir)
	for name := range strings.SplitSeq(below, string(filepath.Separator)) {
		patterns = append(patterns, f.ignorePatterns(filepath.Join(root, ".gitignore"), relative)...)
		root, relative = filepath.Join(root, name), append(relative, name)
	}
	// Whoever names an ignored folder, such as cdk.out, wants it checked.
	if gitignore.NewMatcher(patterns).Match(relative, true) {
		return relative, nil
	}
	return relative, patterns
}

func (f *FS) ignorePatterns(path string, domain []string) []gitignore.Pattern {
	text, err := f.Peek(path)
	if err != nil {
		return nil
	}
	var patterns []gitignore.Pattern
	for line := range strings.SplitSeq(text, "\n") {
		if strings.TrimSpace(line) != "" && !strings.HasPrefix(line, "#") {
			patterns = append(patterns, gitignore.ParsePattern(line, domain))
		}
	}
	return patterns
}
