package nodegroup

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// File is a source file as nodefit reads it.
type File struct {
	// Path is the name to show: slash-separated, and relative to the working
	// folder when the file is under it.
	Path string
	// Abs is the absolute path on this machine.
	Abs string
	// Text is the content in UTF-8, with LF line ends and no byte-order mark.
	Text string

	indexOnce  sync.Once
	lineStarts []int
}

// Position is a place in a file. Both numbers start at 1; columns count code points.
type Position struct{ Line, Column int }

// Range returns the bytes of Text from start up to end, clamped to the file.
func (f *File) Range(start, end int) Range {
	start = min(max(start, 0), len(f.Text))
	return Range{File: f, Start: start, End: min(max(end, start), len(f.Text))}
}

// Position returns the line and column of a byte offset.
func (f *File) Position(offset int) Position {
	starts := f.index()
	line := sort.SearchInts(starts, offset+1)
	return Position{Line: line, Column: utf8.RuneCountInString(f.Text[starts[line-1]:offset]) + 1}
}

// Line returns the range of a line without its line end. It is empty past the end of the file.
func (f *File) Line(number int) Range {
	starts := f.index()
	switch {
	case number < 1 || number > len(starts):
		return f.Range(len(f.Text), len(f.Text))
	case number == len(starts):
		return f.Range(starts[number-1], len(f.Text))
	}
	return f.Range(starts[number-1], starts[number]-1)
}

// index is built on first use: most files never have a finding.
func (f *File) index() []int {
	f.indexOnce.Do(func() {
		f.lineStarts = make([]int, 1, strings.Count(f.Text, "\n")+1)
		for i := range len(f.Text) {
			if f.Text[i] == '\n' {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return f.lineStarts
}

// Range is a run of bytes in a file's Text. The zero Range is nowhere.
type Range struct {
	File       *File
	Start, End int
}

// IsZero reports whether the range is nowhere.
func (r Range) IsZero() bool { return r.File == nil }

// Text returns the source text in the range.
func (r Range) Text() string {
	if r.IsZero() {
		return ""
	}
	return r.File.Text[r.Start:r.End]
}

// Contains reports whether other lies within r.
func (r Range) Contains(other Range) bool {
	return !r.IsZero() && r.File == other.File && r.Start <= other.Start && other.End <= r.End
}

// FirstLine cuts the range at the end of the line on which it starts.
func (r Range) FirstLine() Range {
	line, _, _ := strings.Cut(r.Text(), "\n")
	r.End = r.Start + len(strings.TrimRight(line, " \t"))
	return r
}

// Or returns r, or fallback when r is nowhere.
func (r Range) Or(fallback Range) Range {
	if r.IsZero() {
		return fallback
	}
	return r
}
