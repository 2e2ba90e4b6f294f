package rules

import (
	"cmp"

	"github.com/nodefit/nodefit/nodegroup"
)

// spelled is a setting's name as the user writes it, if the reader gave one.
func spelled(origin nodegroup.Origin, fallback string) string { return cmp.Or(origin.Name, fallback) }

// seeAlso points at the other side of a fault, where it is written.
func seeAlso[T any](v nodegroup.Value[T], message string) []nodegroup.Related {
	if !v.IsSet() {
		return nil
	}
	return []nodegroup.Related{{At: v.Literal.Or(v.At), Message: message}}
}
