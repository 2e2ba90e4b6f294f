// Package lint is nodefit's front door: paths and options in, findings out.
package lint

import (
	"context"
	"os"
	"slices"

	"github.com/nodefit/nodefit/internal/load"
	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/source"
	"github.com/nodefit/nodefit/policies"
	"github.com/nodefit/nodefit/rules"
	"github.com/nodefit/nodefit/selector/catalog"
)

// Run checks the node groups under the paths.
func Run(ctx context.Context, paths []string) (*rules.Result, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	found := load.Groups(&read.Input{Files: source.New(dir), Catalog: catalog.Embedded()}, load.Request{Paths: paths})
	subject := rules.Subject{Problems: found.Problems, Gaps: found.Gaps}
	for _, group := range found.Groups {
		subject.Groups = append(subject.Groups, &group.Group)
	}
	return rules.Run(ctx, slices.Concat(rules.Builtin(), policies.Builtin()), catalog.Embedded(), subject), nil
}
