package lint

import (
	"fmt"

	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/rules"
)

// Gate says which results are good enough. The zero Gate passes all.
type Gate struct {
	// FailOn is the mildest severity that fails. Any other word, such as "never", fails none.
	FailOn nodegroup.Severity
	// MinGroups keeps a run that found nothing to check from passing.
	MinGroups int
	// FailOnUnchecked fails a run in which a value went unchecked or a file was skipped.
	FailOnUnchecked bool
}

// Passes reports whether a result passes. The reason is set when it is not the findings that fail it.
// A result's Failures are not the gate's concern: they fail any run.
func (g Gate) Passes(result *rules.Result) (ok bool, reason string) {
	s := result.Summary
	switch {
	case s.Groups < g.MinGroups:
		return false, fmt.Sprintf("node groups found: %d, fewer than the %d that --min-groups asks for", s.Groups, g.MinGroups)
	case g.FailOnUnchecked && s.Unchecked+len(result.Skipped) > 0:
		return false, "not everything could be checked, which --fail-on-unchecked forbids; -v lists what and why"
	}
	failing := map[nodegroup.Severity]int{
		nodegroup.Error:   s.Errors,
		nodegroup.Warning: s.Errors + s.Warnings,
		nodegroup.Note:    s.Errors + s.Warnings + s.Notes,
	}
	return failing[g.FailOn] == 0, ""
}
