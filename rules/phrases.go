package rules

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nodefit/nodefit/nodegroup"
)

// namesInFull is the longest list that a message spells out.
const namesInFull = 4

// someOf words a list as "a", "a and b" or "a, b, c and 9 more".
func someOf(names []string) string {
	if len(names) > namesInFull {
		shown := names[:namesInFull-1]
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-len(shown))
	}
	return series(names, "and")
}

// series words a whole list, with a conjunction before its last item.
func series(items []string, conjunction string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	last := len(items) - 1
	return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
}

// agree picks the form of a word that agrees with a count.
func agree(count int, one, many string) string {
	if count == 1 {
		return one
	}
	return many
}

// counted words a count as "1 card" or "4 cards".
func counted(count int, noun string) string {
	return fmt.Sprintf("%d %s", count, agree(count, noun, noun+"s"))
}

// spelled is a setting's name as the user writes it, if the reader gave one.
func spelled(origin nodegroup.Origin, fallback string) string { return cmp.Or(origin.Name, fallback) }

// seeAlso points at the other side of a fault, where it is written.
func seeAlso[T any](v nodegroup.Value[T], message string) []nodegroup.Related {
	if !v.IsSet() {
		return nil
	}
	return []nodegroup.Related{{At: v.Literal.Or(v.At), Message: message}}
}
