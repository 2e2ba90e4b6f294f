package eksapi

import (
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/change"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
)

// Provider is an update through terraform-provider-aws, on which Pulumi's provider is built. The facts are
// from its internal/service/eks/node_group.go, and the pages of aws_launch_template and aws_autoscaling_group.
type Provider struct {
	change.Pair
	Dialect Dialect
	// Apply runs the tool.
	Apply change.Step
	// Replace is what comes of an edit that the provider cannot make in place.
	Replace change.Outcome
	// Ignored are the fields that the user has the tool pass over, and Ignorer the setting that lists them.
	Ignored Paths
	Ignorer string
}

// Paths are paths of keys. An empty one is all fields.
type Paths [][]string

// ParsePaths reads a list such as ignore_changes: `all`, or items like `scaling_config[0].desired_size` and `tags["a.b"]`.
func ParsePaths(list tree.Setting) Paths {
	if list.Scalar() == "all" {
		return Paths{{}}
	}
	var paths Paths
	for item := range list.Entries() {
		var path []string
		for i, part := range strings.Split(item.Scalar(), `"`) {
			if i%2 == 1 {
				path = append(path, part)
				continue
			}
			keys := strings.FieldsFunc(part, func(r rune) bool { return strings.ContainsRune(".[] ", r) })
			path = append(path, slices.DeleteFunc(keys, func(key string) bool { return strings.Trim(key, "0123456789*") == "" })...)
		}
		if len(path) > 0 || item.Scalar() == "*" {
			paths = append(paths, path)
		}
	}
	return paths
}

// Cover reports whether a field is one of the paths or lies within one.
func (p Paths) Cover(field ...string) bool {
	return slices.ContainsFunc(p, func(path []string) bool { return change.HasPrefix(field, path) })
}

// Then returns an outcome that running the tool brings about.
func (p Provider) Then(effect change.Effect, message string) change.Outcome {
	return change.Then(effect, message, p.Apply)
}

// Kept is for a setting that is taken out, and that the provider then leaves as it finds it.
func Kept() change.Outcome {
	kept := change.Trap(change.NotApplied, "without it the provider keeps what the running group has; to go back to the default, write the default")
	kept.IfReplaced = "by itself it changes nothing, but the new group starts with the default"
	return kept
}

// PassedOver is for an edit that the tool is set to ignore.
func PassedOver(message string) change.Outcome {
	ignored := change.Trap(change.NotApplied, message)
	ignored.IfReplaced = "by itself it is ignored, but the new group starts with it"
	return ignored
}

func (p Provider) ignoredRow() change.Row {
	return change.Row{
		Fields: change.Any, When: func(e change.Edit) bool { return p.Ignored.Cover(e.Path...) },
		Outcome: PassedOver("it is in " + p.Ignorer + ", so the edit is ignored"),
	}
}

// BoundRows warn of a bound that passes the size of a managed group whose desired size the tool never sends.
func (p Provider) BoundRows(minimum, maximum change.Fields, cluster tree.Setting) []change.Row {
	before, after := p.Earliest(), p.Latest()
	passes := func(message string, size nodegroup.Value[int]) change.Outcome {
		resize := change.Prepare.Run("aws", "eks", "update-nodegroup-config", "--cluster-name", change.Word(cluster, "cluster"),
			"--nodegroup-name", change.Blank("name"), "--scaling-config", p.scalingConfig(size))
		outcome := change.Trap(change.InPlace, message, resize, p.Apply)
		outcome.IfReplaced = "the new group starts with it"
		return outcome
	}
	// The old bounds tell a part of the running size; the desired size is only what the group started with.
	low, high := before.DesiredSize, before.DesiredSize
	if _, known := low.Get(); !known || change.Below(low, before.MinSize) {
		low = before.MinSize
	}
	return []change.Row{
		{Fields: minimum, When: func(e change.Edit) bool { return !e.Lowered() && change.Below(low, after.MinSize) }, Outcome: passes(
			"the update fails if the group runs fewer than "+change.Count(after.MinSize)+" nodes, as it may: the files gave it "+change.Count(low)+
				", and a new desired size is ignored; resize it first", after.MinSize)},
		{Fields: maximum, When: func(e change.Edit) bool { return e.Lowered() && change.Below(after.MaxSize, high) }, Outcome: passes(
			"the update fails if the group runs more than "+change.Count(after.MaxSize)+" nodes, as it may: the files gave it "+change.Count(high)+
				", and a new desired size is ignored; resize it first", after.MaxSize)},
	}
}

// scalingConfig is the argument that takes a group to a size, with room for it.
func (p Provider) scalingConfig(size nodegroup.Value[int]) string {
	config := "desiredSize=" + change.Count(size)
	if change.Below(p.Earliest().MaxSize, size) {
		config += ",maxSize=" + change.Count(size)
	}
	if change.Below(size, p.Earliest().MinSize) {
		config += ",minSize=" + change.Count(size)
	}
	return config
}

// FirstAMIType is the row for an AMI type that is written out for the first time, and may be the one that EKS chose.
func (p Provider) FirstAMIType() change.Row {
	return change.Row{
		Fields: "ami_type",
		When: func(e change.Edit) bool {
			return e.Old.IsUnset() && (e.New.Scalar() == "AL2_x86_64" || e.New.Scalar() == "AL2023_x86_64_STANDARD")
		},
		Outcome: p.Then(change.Unknown, "the group is replaced, unless EKS chose this very image when it created the group"),
	}
}

// NodeGroup covers aws_eks_node_group. The given rows come before its own.
func (p Provider) NodeGroup(first ...change.Row) []change.Section {
	d, own := p.Dialect, change.In(read.Self)(p.Latest())
	roll := p.Then(change.Roll, Rolls)
	rows := append([]change.Row{p.ignoredRow()}, first...)
	if p.Ignored.Cover("scaling_config", "desired_size") {
		rows = append(rows, p.BoundRows("scaling_config.min_size", "scaling_config.max_size", change.Lookup(own, "cluster_name"))...)
	}
	scaling := d.Key("ScalingConfig") + "."
	return []change.Section{{
		Of: change.In(read.Self), Blocks: true,
		Rows: append(rows, []change.Row{
			{Fields: "arn id resources status tags_all timeouts"},
			{Fields: "ami_type capacity_type disk_size instance_types release_version version", When: change.Edit.Removed, Outcome: Kept()},
			p.FirstAMIType(),
			{Fields: "launch_template.id launch_template.name", When: func(e change.Edit) bool { return (e.Added() || e.Removed()) && p.keepsTemplate() },
				Outcome: p.Then(change.Unknown, "the group is replaced, unless the id and the name are those of one template")},
			{Fields: `ami_type capacity_type cluster_name disk_size instance_types launch_template.id launch_template.name node_group_name
				node_group_name_prefix node_role_arn region remote_access subnet_ids`, Outcome: p.Replace},
			{Fields: "version", When: func(e change.Edit) bool { return e.Added() && nodegroup.Is(p.Old.KubernetesVersion, e.New.Scalar()) },
				Outcome: p.Then(change.Unknown, "the nodes roll, unless they already run the cluster's version")},
			{Fields: "version release_version launch_template.version", Outcome: roll},
			{Fields: "scaling_config.desired_size", When: change.Edit.Lowered, Outcome: p.Then(change.InPlace, Shrinks)},
			{Fields: "scaling_config", Outcome: p.Then(change.InPlace, Resizes)},
			{Fields: "labels taint taints update_config node_repair_config tags", Outcome: p.Then(change.InPlace, Updates)},
			{Fields: "force_update_version", Outcome: change.Then(change.NotApplied, ForcesOnly)},
			{Fields: change.Any, Outcome: p.Then(change.Unknown, change.NotListed)},
		}...),
		Defaults: append(change.Sizes(scaling+d.Key("MinSize"), scaling+d.Key("DesiredSize"), scaling+d.Key("MaxSize")),
			change.Fixed(d.Key("CapacityType"), "ON_DEMAND"), change.Fixed(d.Key("ForceUpdateVersion"), false), DefaultTypes(d.Key("InstanceTypes")),
			change.Modelled(d.Key("DiskSize"), func(g *read.Group) nodegroup.Value[int] { return g.DiskSize })),
		Sets:    "subnet_ids taint taints remote_access.source_security_group_ids",
		Whole:   "taint taints",
		Differs: p.otherTemplate,
	}, p.Template(roll, p.Replace, "launch_template", "version"), ImageLookup(p.viaVersion(roll, "launch_template", "version")), {
		Name: "cluster", Of: change.In(read.Cluster), Optional: true,
		Rows: []change.Row{{
			Fields: "version cluster_version kubernetes_version", When: func(change.Edit) bool { return p.staysBehind() },
			Outcome: change.Trap(change.NotApplied, StaysBehind),
		}},
	}}
}

// staysBehind reports whether nothing in the group follows its cluster's version.
func (p Provider) staysBehind() bool {
	own := change.In(read.Self)(p.New)
	return change.Lookup(own, "version").IsUnset() && change.Lookup(own, "release_version").IsUnset() && change.Lookup(own, "cluster").IsUnset()
}

// DefaultTypes is the default of a managed group's list of types, which holds unless its template names one.
func DefaultTypes(field string) change.Default {
	fallback := change.Fixed(field, []string{"t3.medium"})
	return change.Derived(field, func(g *read.Group) tree.Setting {
		if !g.InstanceTypes.IsDefaulted() {
			return tree.Setting{}
		}
		return fallback.Of(g)
	})
}

func (p Provider) keepsTemplate() bool {
	block := change.In(read.Self, "launch_template")
	return block(p.Old).IsSet() && block(p.New).IsSet()
}

// otherTemplate reports whether an edit turns to another launch template, rather than to the same one at a new address.
func (p Provider) otherTemplate(e change.Edit) bool {
	before, after := p.Old.Definition[read.Template], p.New.Definition[read.Template]
	const references change.Fields = "launch_template.id launch_template.name"
	return references.Cover(e.Path) && before.IsSet() && after.IsSet() && !change.Same(before, after) && !e.Added() && !e.Removed()
}

// follows reports whether a version is taken from an attribute of a template, given in lower case without underscores.
func follows(version tree.Setting, attribute string) bool {
	return version.Kind() == tree.Unknown && strings.Contains(strings.ToLower(strings.ReplaceAll(version.Node.Ref, "_", "")), attribute)
}

// viaVersion is what comes of an edit of a launch template, which reaches the group only if the version at a path of the group moves.
func (p Provider) viaVersion(moved change.Outcome, version ...string) change.Outcome {
	named := change.In(read.Self, version...)
	before, after := named(p.Earliest()), named(p.Latest())
	updatesDefault := change.In(read.Template, "update_default_version")(p.Latest()).Bool()
	stays := func(remedy string) change.Outcome {
		return PassedOver("the template gets a new version, and the group stays on its own; " + remedy)
	}

	outcome := p.Then(change.Unknown, "it depends on whether the version of the launch template that the group names moves")
	switch literal := after.Scalar(); {
	case p.Ignored.Cover(version...):
		outcome = stays("the version is in " + p.Ignorer)
	case follows(after, "latestversion"), follows(after, "defaultversion") && nodegroup.Is(updatesDefault, true):
		outcome = moved
	case follows(after, "defaultversion") && !updatesDefault.IsUnknown():
		outcome = stays("set " + p.Dialect.Key("UpdateDefaultVersion") + " on the template")
	case p.Latest().Kind == nodegroup.SelfManaged && (literal == "$Latest" || nodegroup.Is(updatesDefault, true) && (literal == "$Default" || after.IsUnset())):
		outcome = change.Trap(change.NewNodesOnly, "the group's own settings do not change, so no instance refresh starts", p.Apply)
	case p.Latest().Kind == nodegroup.SelfManaged && updatesDefault.IsUnset() && (literal == "$Default" || after.IsUnset()):
		outcome = stays("name the template's " + p.Dialect.Key("LatestVersion"))
	case strings.HasPrefix(literal, "$"):
		outcome = p.Then(change.Unknown, "EKS reads "+literal+" back as a number, and what the provider then does is not verified")
	case literal != "" && change.Same(before, after):
		outcome = stays("name the template's " + p.Dialect.Key("LatestVersion") + " in place of " + literal)
	case literal != "":
		outcome = moved
	}
	return outcome
}

// Template covers a launch template, given the path at which the group names its version.
func (p Provider) Template(moved, replaced change.Outcome, version ...string) change.Section {
	after := change.In(read.Self, version...)(p.Latest())
	moves := func(change.Edit) bool { return follows(after, "defaultversion") || after.Scalar() == "$Default" }
	return change.Section{
		Name: p.Dialect.Key("LaunchTemplate"), Of: change.In(read.Template), Optional: true, Blocks: true,
		Rows: []change.Row{
			{Fields: "name name_prefix", Outcome: replaced},
			{Fields: "default_version", When: moves, Outcome: moved},
			{Fields: "update_default_version", When: moves, Outcome: p.Then(change.Unknown, "the nodes roll if this moves the template's default version")},
			// None of these makes a new version.
			{Fields: "arn default_version id latest_version region tags tags_all update_default_version"},
			{Fields: change.Any, Outcome: p.viaVersion(moved, version...)},
		},
		Sets: "vpc_security_group_ids security_group_names network_interfaces.security_groups",
	}
}

// ImageLookup covers the parameter or filter behind an image id, whose expression stays the same when that changes.
func ImageLookup(outcome change.Outcome) change.Section {
	return change.Section{Name: "image", Of: change.In(read.Image), Optional: true, Rows: []change.Row{{Fields: change.Any, Outcome: outcome}}}
}

// Refreshed is what an Auto Scaling group does when it is to launch something else.
func (p Provider) Refreshed(refresh nodegroup.Flag) change.Outcome {
	switch {
	case refresh.IsSet():
		return p.Then(change.Roll, "an instance refresh replaces the nodes in batches; only a termination handler drains them")
	case refresh.IsUnset():
		return change.Trap(change.NewNodesOnly, "the group has no instance refresh, so running nodes stay as they are", p.Apply)
	}
	return p.Then(change.Unknown, "it depends on the instance refresh, which is not known")
}

// AutoScalingGroup covers aws_autoscaling_group.
func (p Provider) AutoScalingGroup(first ...change.Row) []change.Section {
	own := change.In(read.Self)(p.Latest())
	refreshed := p.Refreshed(change.Lookup(own, "instance_refresh").Flag())
	version := []string{"launch_template", "version"}
	if change.Lookup(own, "launch_template").Flag().IsUnset() {
		version = []string{"mixed_instances_policy", "launch_template", "launch_template_specification", "version"}
	}
	template, lookup := p.Template(refreshed, refreshed, version...), ImageLookup(p.viaVersion(refreshed, version...))
	if change.Lookup(own, "launch_configuration").Flag().IsSet() {
		// Any edit replaces a launch configuration.
		template.Name, template.Rows = p.Dialect.Key("LaunchConfiguration"), []change.Row{{Fields: "arn id"}, {Fields: change.Any, Outcome: refreshed}}
		lookup = ImageLookup(refreshed)
	}
	return []change.Section{{
		Of: change.In(read.Self), Blocks: true,
		Rows: slices.Concat([]change.Row{p.ignoredRow()}, first, []change.Row{
			{Fields: "arn id force_delete timeouts wait_for_capacity_timeout"},
			{Fields: "desired_capacity", When: change.Edit.Removed, Outcome: Kept()},
			{Fields: "min_size max_size desired_capacity", Outcome: p.Then(change.InPlace, Resizes)},
			{Fields: "name name_prefix region", Outcome: p.Replace},
			{Fields: "launch_configuration launch_template mixed_instances_policy", Outcome: refreshed},
			{Fields: "instance_refresh", Outcome: change.Then(change.NotApplied, GovernsOnly)},
			{Fields: "tag tags", When: func(change.Edit) bool { return change.Lookup(own, "instance_refresh", "triggers").IsUnset() },
				Outcome: p.Then(change.InPlace, TagsGroup)},
			{Fields: AutoScalingSettings, Outcome: p.Then(change.InPlace, Updates)},
			{Fields: change.Any, Outcome: p.Then(change.Unknown, change.NotListed)},
		}),
		Sets:    "tag tags vpc_zone_identifier vpc_zone_identifiers availability_zones target_group_arns suspended_processes enabled_metrics",
		Differs: p.otherTemplate,
	}, template, lookup}
}
