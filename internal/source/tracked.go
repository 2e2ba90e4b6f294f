package source

import (
	"encoding/binary"
	"path/filepath"
	"slices"
	"strings"
)

// maxIndexSize is enough for half a million files.
const maxIndexSize = 64 << 20

// Tracked is like Walk for the top of a repository, but lists the files that git
// tracks, from its index. In a large repository that is much faster.
// It lists nothing if the index is missing, or in a form that is not read here.
func (f *FS) Tracked(top string, suffixes ...string) []string {
	files, _ := f.walks.get("index\x00"+top+"\x00"+strings.Join(suffixes, "\x00"), func() (files []string, _ error) {
		index, size, err := f.head(filepath.Join(top, ".git", "index"), maxIndexSize)
		if err != nil || size > maxIndexSize {
			return nil, nil
		}
		whole := eachIndexed(string(index), func(name string) {
			if endsIn(name, suffixes) && !slices.ContainsFunc(strings.Split(name, "/"), isForeign) {
				files = append(files, filepath.Join(top, filepath.FromSlash(name)))
			}
		})
		if !whole {
			return nil, nil
		}
		slices.Sort(files)
		return slices.Compact(files), nil
	})
	return files
}

func isForeign(folder string) bool { return slices.Contains(foreignFolders, folder) }

// eachIndexed visits the paths in an index of version 2 or 3, as gitformat-index(5)
// lays it out, and reports whether they are all of the repository's.
// go-git's decoder would build an object for each entry, where only a few names are wanted.
func eachIndexed(index string, visit func(name string)) (whole bool) {
	const (
		header, fixedPart = 12, 62
		extended, length  = 0x4000, 0x0fff
		submodule         = 0o160000
	)
	number := func(s string) uint32 { return binary.BigEndian.Uint32([]byte(s[:4])) }
	if len(index) < header || !strings.HasPrefix(index, "DIRC\x00\x00\x00\x02") && !strings.HasPrefix(index, "DIRC\x00\x00\x00\x03") {
		return false
	}
	rest := index[header:]
	for range number(index[8:]) {
		if len(rest) < fixedPart || number(rest[24:]) == submodule {
			return false
		}
		flags, start := number(rest[fixedPart-4:]), fixedPart
		if flags&extended != 0 {
			start += 2
		}
		end := start + int(flags&length)
		next := (end + 8) &^ 7
		if next > len(rest) || end == start || rest[end] != 0 {
			return false
		}
		visit(rest[start:end])
		rest = rest[next:]
	}
	// A split index keeps most of its entries in another file.
	return !strings.HasPrefix(rest, "link")
}
