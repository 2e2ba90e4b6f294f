package lint

import (
	"cmp"
	"slices"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/rules"
)

// addFiles records which files were read, skipped and unreadable, each once and by name.
func addFiles(result *rules.Result, found read.Result) {
	result.Files = found.Files
	// Suppression comments count wherever a finding points.
	for _, finding := range result.Findings {
		result.Files = append(result.Files, finding.At.File)
		for _, related := range finding.Related {
			result.Files = append(result.Files, related.At.File)
		}
	}
	result.Files = slices.DeleteFunc(result.Files, func(file *nodegroup.File) bool { return file == nil })
	result.Files = sortedSet(result.Files, func(a, b *nodegroup.File) int { return cmp.Compare(a.Path, b.Path) })
	result.Summary.Files = len(result.Files)

	for _, skip := range found.Skipped {
		result.Skipped = append(result.Skipped, rules.Skipped{File: skip.Path, Reason: skip.Reason})
	}
	result.Skipped = sortedSet(result.Skipped, func(a, b rules.Skipped) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Reason, b.Reason))
	})

	for _, failure := range found.Failures {
		result.Failures = append(result.Failures, rules.Failure{File: failure.Path, Line: failure.Line, Message: failure.Err.Error()})
	}
	result.Failures = sortedSet(result.Failures, func(a, b rules.Failure) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
}

func sortedSet[T any](items []T, compare func(a, b T) int) []T {
	slices.SortFunc(items, compare)
	return slices.CompactFunc(items, func(a, b T) bool { return compare(a, b) == 0 })
}
