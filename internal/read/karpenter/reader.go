// Package karpenter reads Karpenter's NodePools, each joined to its EC2NodeClass.
package karpenter

import (
	"slices"

	"github.com/nodefit/nodefit/internal/parallel"
	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/kube"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/catalog"
)

const (
	kindPool        = "NodePool"
	kindClass       = "EC2NodeClass"
	kindProvisioner = "Provisioner"
	coreGroup       = "karpenter.sh"
	awsGroup        = "karpenter.k8s.aws"
	autoModeGroup   = "eks.amazonaws.com"
	beta            = "v1beta1"
)

var format = kube.Format{
	APIGroups:   []string{coreGroup, awsGroup},
	Kinds:       []string{kindPool, kindClass, kindProvisioner},
	KindFolders: []string{"pools", "nodepool", "nodepools", "classes", "nodeclass", "nodeclasses", "ec2nodeclass", "ec2nodeclasses"},
}

// Reader is Karpenter's [read.Reader].
type Reader struct{}

// Claims implements [read.Reader].
func (Reader) Claims(file read.Candidate) bool { return format.Claims(file) }

// Read implements [read.Reader].
func (Reader) Read(in *read.Input, files []read.Candidate) read.Result {
	library, result := kube.Open(in, format, files)
	join := func(pool *kube.Object) kube.Match { return library.Find(pool.File.Abs, kindClass, className(pool)) }
	r := reading{in: in, host: Host{Editable: true}, join: join}
	result.Add(r.read(library.Users(kindPool, join), library.Checked))
	return result
}

// reading is the reading of the objects that one tool, or the user, applies.
type reading struct {
	in *read.Input
	// host has no Scope for plain manifests.
	host Host
	join func(pool *kube.Object) kube.Match
}

// read reads pools, the classes that they use, and the classes among the other objects.
func (r reading) read(pools, others []*kube.Object) read.Result {
	var result read.Result
	classes := map[*kube.Object]*nodeClass{}
	classOf := func(object *kube.Object) *nodeClass {
		if classes[object] == nil {
			classes[object] = r.readClass(object)
			result.Parts, result.Files = append(result.Parts, classes[object].part), append(result.Files, object.File)
		}
		return classes[object]
	}
	for _, object := range others {
		switch object.Kind {
		case kindClass:
			classOf(object)
		case kindProvisioner:
			skip := read.Skip{
				Path:   object.File.Path,
				Reason: "it holds a Provisioner, which NodePool replaced in Karpenter 0.32; convert it with karpenter-convert",
			}
			if !slices.Contains(result.Skipped, skip) {
				result.Skipped = append(result.Skipped, skip)
			}
		}
	}

	joined := make(map[*kube.Object]*nodeClass, len(pools))
	for _, object := range pools {
		if match := r.join(object); match.Object != nil {
			joined[object] = classOf(match.Object)
		} else {
			joined[object] = unseenClass(object, match.Ambiguous)
		}
	}
	for i, group := range parallel.Map(pools, func(object *kube.Object) *read.Group { return r.readPool(object, joined[object]) }) {
		if pools[i].Patch {
			result.Parts = append(result.Parts, group)
		} else {
			result.Groups = append(result.Groups, group)
		}
		result.Files = append(result.Files, pools[i].File)
	}
	return result
}

func (r reading) hosted() bool { return r.host.Scope != "" }

// identify says of a group, or of a part of one, which object it is.
func (r reading) identify(g *read.Group, object *kube.Object) {
	g.Name, g.Tool, g.Kind, g.Cloud = object.Name(), "karpenter", nodegroup.Pool, catalog.AWS
	g.At, g.Environment, g.Editable, g.Resource = object.Head(), r.host.Environment, r.host.Editable, object.Kind
	g.Scope, g.ID = object.File.Path, g.Name
	if r.hosted() {
		g.Scope, g.ID = r.host.Scope, object.Kind+"/"+g.Name
	}
}

func (r reading) checker(g *read.Group, kind string) kube.Checker {
	return kube.Checker{
		Refused:  "the " + kind + " will be refused",
		Dropped:  "the API server will refuse or drop it",
		Converts: r.hosted(),
		Report:   g.Report,
	}
}
