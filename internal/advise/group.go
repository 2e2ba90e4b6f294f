package advise

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/nodefit/nodefit/internal/emit"
	"github.com/nodefit/nodefit/internal/phrase"
	"github.com/nodefit/nodefit/internal/query"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/catalog"
)

// Successor returns the types and options of a group to replace the one that
// the advice is about, and gives the query its region, OS and usage class. Each
// type gives way to its best offer that is not for Arm.
func Successor(q *query.Query, all []Advice, options emit.Options) ([]*catalog.InstanceType, emit.Options, error) {
	var groups []string
	var types []*catalog.InstanceType
	for i, a := range all {
		if i == 0 || a.Group != all[i-1].Group {
			groups = append(groups, a.Group.Name)
		}
		best := a.Current
		if len(a.Offers) > 0 && a.Offers[0].Kind != Arm {
			best = a.Offers[0].Type
		}
		if !slices.Contains(types, best) {
			types = append(types, best)
		}
	}
	if len(groups) > 1 {
		return nil, options, fmt.Errorf("--emit prints one group, and there are %s; choose one with --group, its file or --var-file", phrase.SomeOf(groups))
	}
	if i := slices.IndexFunc(all, func(a Advice) bool { return a.Skipped != "" }); i >= 0 {
		return nil, options, errors.New("there is nothing to emit, as " + all[i].Skipped)
	}

	old := all[0].Group
	options.Nodes = all[0].Nodes
	if size, ok := old.DiskSize.Get(); ok && old.DiskSize.IsSet() {
		options.DiskSize = cmp.Or(options.DiskSize, size)
	}
	region, _ := old.Region.Get()
	os, _ := old.OS.Get()
	q.Region, q.Image.OS = cmp.Or(q.Region, region), cmp.Or(q.Image.OS, os)
	if nodegroup.Is(old.Capacity, nodegroup.Spot) {
		q.Class = catalog.Spot
	}
	q.Note("the new group takes the old one's size, OS and capacity type; copy its labels, taints and user data yourself")
	return types, options, nil
}
