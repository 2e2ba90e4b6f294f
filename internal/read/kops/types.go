package kops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/catalog"
)

const whyNoCloud = "the files do not tell the cloud; check the Cluster's file along with this one"

// typeNames are instance types, each with the place that names it.
type typeNames = []nodegroup.Value[string]

func (g *group) readTypes() {
	switch machineType := given(g.spec.Get("machineType")); g.provider {
	case aws:
		g.readEC2Types()
	case gce:
		fallback := "e2-medium"
		if g.role == roleBastion {
			fallback = "e2-micro"
		}
		g.InstanceTypes = nodegroup.One(machineType.Or(fallback, byDefault))
		g.Accelerators = tree.Objects(g.spec.Get("guestAccelerators"), func(s tree.Setting) nodegroup.Accelerator {
			return nodegroup.Accelerator{Type: s.Get("acceleratorType").Str(), Count: s.Get("acceleratorCount").Int()}
		})
	default:
		g.InstanceTypes = nodegroup.Maybe[typeNames](machineType.Because(whyNoCloud))
	}
}

// readEC2Types tells the types that nodes get from those that kOps only validates.
func (g *group) readEC2Types() {
	machineType, instances := g.spec.Get("machineType"), g.policy.Get("instances")
	main, mixed := splitTypes(machineType), g.policyTypes()
	origin, launched := machineType.Origin(), main
	switch requirements := g.policy.Get("instanceRequirements"); {
	case g.Kind == nodegroup.Pool:
		launched = distinct(slices.Concat(mixed, main))
	case !requirements.IsUnset() && (requirements.IsSet() || len(mixed) == 0):
		origin = requirements.Origin()
		launched = slices.Concat(mixed, typeNames{g.readRequirements(requirements)})
	case len(mixed) > 0:
		origin, launched = instances.Origin(), mixed
	case len(main) > 1 && !g.usesSpotinst():
		launched = main[:1]
	}
	if g.policy.Kind() == tree.Unknown {
		// A policy may come from elsewhere, but kOps validates machineType all the same.
		launched = append(slices.Clone(main), nodegroup.Maybe[string](g.policy.Origin()))
	}

	idle := distinct(slices.Concat(launched, main))[len(distinct(launched)):]
	g.checkArchitectures(launched, idle)
	g.checkGPUMix(main, mixed)
	// The rules judge the names that the catalog lacks, and kOps refuses a wrong one wherever it stands.
	launched = slices.Concat(launched, slices.DeleteFunc(idle, func(item nodegroup.Value[string]) bool {
		name, known := item.Get()
		return !known || g.in.Catalog.Exists(name)
	}))
	switch {
	case len(launched) > 0:
		g.InstanceTypes = nodegroup.Known(launched, origin)
	case g.Kind == nodegroup.Pool:
		g.InstanceTypes = nodegroup.Maybe[typeNames](origin.Because("Karpenter chooses among all types"))
	default:
		g.InstanceTypes = nodegroup.Maybe[typeNames](origin.Because("kOps chooses a small type that the region offers; set machineType"))
	}
}

// splitTypes reads a string that holds one type, or several with commas between.
func splitTypes(s tree.Setting) typeNames {
	whole := given(s)
	if whole.IsUnknown() {
		return typeNames{whole}
	}
	var names typeNames
	offset := 0
	for part := range strings.SplitSeq(s.Scalar(), ",") {
		if name := strings.TrimSpace(part); name != "" {
			start := offset + strings.Index(part, name)
			names = append(names, piece(s, start, start+len(name)))
		}
		offset += len(part) + 1
	}
	return names
}

func (g *group) policyTypes() typeNames {
	instances := g.policy.Get("instances")
	if instances.Kind() == tree.Unknown {
		return typeNames{nodegroup.Maybe[string](instances.Origin())}
	}
	var names typeNames
	for item := range instances.Entries() {
		names = append(names, splitTypes(item)...)
	}
	return names
}

// distinct keeps the first item of each known name, and all unknown ones.
func distinct(names typeNames) typeNames {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(item nodegroup.Value[string]) bool {
		name, known := item.Get()
		repeated := known && seen[name]
		seen[name] = true
		return repeated
	})
}

func (g *group) usesSpotinst() bool {
	for label := range g.object.Manifest.Get("metadata", "labels").Entries() {
		if strings.HasPrefix(label.Name, "spotinst.io/") {
			return true
		}
	}
	return false
}

// machine is a named type whose hardware is known.
type machine struct {
	*catalog.InstanceType
	origin nodegroup.Origin
}

func (g *group) machines(names typeNames) []machine {
	var found []machine
	for _, item := range names {
		name, _ := item.Get()
		if t, ok := g.in.Catalog.Lookup(name); ok {
			found = append(found, machine{t, item.Origin})
		}
	}
	return found
}

// checkArchitectures covers what the rules pass over: kOps compares the image
// with every type that is named, even one that no node would get.
func (g *group) checkArchitectures(launched, idle typeNames) {
	img, _ := g.Image.Get()
	misfits := func(m machine) bool { return img.Arch != "" && m.Arch() != img.Arch }
	used := g.machines(launched)
	if len(used) > 0 && !slices.ContainsFunc(used, func(m machine) bool { return !misfits(m) }) {
		return // the image is the fault, and a rule says so
	}
	suspects := g.machines(idle)
	if g.Kind == nodegroup.Pool {
		suspects = used
	}
	for _, m := range suspects {
		if misfits(m) {
			g.Report(nodegroup.Problem{
				Rule: ruleid.AMIArchMismatch, Origin: m.origin,
				Message: fmt.Sprintf("%s is %s and the image is for %s, so %s", m.Name, m.Arch(), img.Arch, g.check.Refused),
				Remedy:  nodegroup.Remedy{Help: fmt.Sprintf("name only %s types: kOps checks each one against the image", img.Arch)},
				Related: []nodegroup.Related{{At: g.Image.At, Message: "the image is chosen here"}},
			})
		}
	}
}

// checkGPUMix applies kOps's rule that the types of a policy all have a GPU if machineType has, and else none.
func (g *group) checkGPUMix(main, mixed typeNames) {
	if g.cluster.release < gpuMixRefused {
		return
	}
	firstUnlike := func(norm machine, others []machine) int {
		return slices.IndexFunc(others, func(m machine) bool { return m.GPU.Present() != norm.GPU.Present() })
	}
	listed, norm := g.machines(mixed), g.machines(main)
	if len(listed) > 0 && firstUnlike(listed[0], listed) >= 0 && g.Kind != nodegroup.Pool {
		g.Refuses(ruleid.MixedAccelerators, "kOps will refuse the group")
		return
	}
	if len(norm) != 1 {
		return
	}
	if i := firstUnlike(norm[0], listed); i >= 0 {
		with, without := norm[0], listed[i]
		if without.GPU.Present() {
			with, without = without, with
		}
		g.Report(nodegroup.Problem{
			Rule: ruleid.MixedAccelerators, Severity: nodegroup.Error, Origin: norm[0].origin,
			Message: fmt.Sprintf("%s has a GPU and %s has none, so %s", with.Name, without.Name, g.check.Refused),
			Remedy:  nodegroup.Remedy{Help: "give machineType and instances only types with a GPU, or only types without"},
			Related: []nodegroup.Related{{At: listed[i].origin.At, Message: "the policy lists " + listed[i].Name}},
		})
	}
}
