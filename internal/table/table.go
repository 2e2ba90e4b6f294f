// Package table lays out text in columns that fit a terminal.
package table

import (
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

const gap = "  "

// Column is a heading and its cells, from the top.
type Column struct {
	Heading string
	Cells   []string
	Right   bool // aligned to the right, as numbers are
	// Spare orders the columns that give way in a narrow terminal: the highest
	// goes first. A column with 0 always stays.
	Spare int
}

func (c Column) width() int {
	width := utf8.RuneCountInString(c.Heading)
	for _, cell := range c.Cells {
		width = max(width, utf8.RuneCountInString(cell))
	}
	return width
}

// Fit returns the columns that fit in width: without the spare ones that are
// empty, and without as many others as it takes.
func Fit(columns []Column, width int) []Column {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c Column) bool {
		return c.Spare > 0 && strings.Join(c.Cells, "") == ""
	})
	for len(columns) > 0 {
		needed, sparest := -len(gap), 0
		for i, c := range columns {
			needed += len(gap) + c.width()
			if c.Spare >= columns[sparest].Spare {
				sparest = i
			}
		}
		if needed <= width || columns[sparest].Spare == 0 {
			break
		}
		columns = slices.Delete(columns, sparest, sparest+1)
	}
	return columns
}

// Write prints the headings, a rule and the rows. An empty cell shows as "-".
func Write(w io.Writer, columns []Column) error {
	if len(columns) == 0 {
		return nil
	}
	lines := make([]strings.Builder, 2+len(columns[0].Cells))
	for _, c := range columns {
		width := c.width()
		for i, cell := range append([]string{c.Heading, strings.Repeat("-", width)}, c.Cells...) {
			if cell == "" {
				cell = "-"
			}
			padding := strings.Repeat(" ", max(0, width-utf8.RuneCountInString(cell)))
			if c.Right {
				cell, padding = padding+cell, ""
			}
			lines[i].WriteString(cell + padding + gap)
		}
	}
	var text strings.Builder
	for i := range lines {
		text.WriteString(strings.TrimRight(lines[i].String(), " ") + "\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}
