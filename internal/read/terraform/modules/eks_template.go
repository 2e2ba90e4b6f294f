package modules

import (
	"slices"

	"github.com/nodefit/nodefit/internal/read/eksapi"
	"github.com/nodefit/nodefit/internal/read/terraform/deployment"
	"github.com/nodefit/nodefit/internal/read/terraform/edit"
	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
)

// templateUse says whose launch template a group has.
type templateUse uint8

const (
	undecided templateUse = iota
	builtTemplate
	ownTemplate
	noTemplate
)

// launch is a group's launch template.
type launch struct {
	use templateUse
	// origin is the input that decides the use.
	origin   nodegroup.Origin
	template nodegroup.Value[eksapi.Template]
	// own is the user's template, if the root holds it.
	own *deployment.Template
}

func (g *eksGroup) launch(types nodegroup.List[string]) launch {
	l := g.templateUse()
	switch l.use {
	case builtTemplate:
		l.origin.Why = "the module builds it"
		l.template = nodegroup.Known(g.buildTemplate(types), l.origin)
	case ownTemplate:
		l.template = nodegroup.Unknown[eksapi.Template](l.origin.Because("the launch template is not defined in these files"))
		if l.own = g.call.d.Template(deployment.LaunchTemplate, g.templateReference()); l.own != nil {
			l.template = l.own.Contents
		}
	case noTemplate:
		l.template = nodegroup.Unset[eksapi.Template](l.origin)
	default:
		l.template = nodegroup.Maybe[eksapi.Template](l.origin)
	}
	return l
}

// templateReference is the input that names a template of the user's.
func (g *eksGroup) templateReference() tree.Setting {
	if g.since(19) {
		return g.get("launch_template_id")
	}
	return g.get("launch_template_name")
}

func (g *eksGroup) templateUse() launch {
	create, reference := g.flag("create_launch_template", true), g.templateReference()
	if g.kind == managed {
		if used := g.flag("use_custom_launch_template", true); isOff(used) {
			return launch{use: noTemplate, origin: used.Origin}
		} else if !isOn(used) {
			return launch{origin: used.Origin}
		}
	}
	named := presence(reference)
	if !g.since(19) && g.call.isRoot() && reference.IsUnset() {
		named = nodegroup.Known(true, create.Origin)
	}
	onlyNameCounts := g.kind == managed && !g.since(18, 2, 5)
	switch {
	case onlyNameCounts && named.IsUnset():
		return launch{use: noTemplate, origin: named.Origin}
	case isOn(create):
		return launch{use: builtTemplate, origin: create.Origin}
	case !isOff(create):
		return launch{origin: create.Origin}
	case named.IsSet():
		return launch{use: ownTemplate, origin: named.Origin}
	case named.IsUnknown():
		return launch{origin: named.Origin}
	case g.kind == managed && (!g.since(19) || g.call.assumed):
		return launch{use: noTemplate, origin: create.Origin}
	}
	help := "set " + reference.Name
	if g.kind == managed {
		help += ", or use_custom_launch_template = false to have none"
	}
	g.report(ruleid.SettingRefused, create.Origin, "the module neither builds a launch template nor is given one, yet still asks AWS to use one, which fails", help)
	return launch{use: ownTemplate, origin: create.Origin}
}

func (g *eksGroup) buildTemplate(types nodegroup.List[string]) eksapi.Template {
	placement := g.get("placement")
	t := eksapi.Template{
		Volumes:             eksapi.Terraform.Volumes(g.get(edit.Mappings)),
		Interfaces:          g.interfaces(types),
		Market:              orNone(g.get("instance_market_options").Get("market_type")).Str(),
		Zone:                orNone(placement.Get("availability_zone")).Str(),
		PlacementGroup:      firstSet(placement.Get("group_name").Flag(), g.createsPlacementGroup()),
		CapacityReservation: presence(g.get("capacity_reservation_specification").Get("capacity_reservation_target")),
	}
	g.call.d.SetImage(&t, g.get("ami_id"))
	if g.kind == selfManaged {
		t.InstanceType, t.InstanceRequirements = firstType(types), presence(g.get("instance_requirements"))
	}
	return t
}

func (g *eksGroup) createsPlacementGroup() nodegroup.Flag {
	return firstSet(whenOn(g.flag("create_placement_group", false)), whenOn(g.flag("enable_efa_support", false)))
}

// narrowsSubnets reports whether the module may keep only some subnets, as v20 does for a placement group.
func (g *eksGroup) narrowsSubnets() bool { return !g.since(21) && !g.createsPlacementGroup().IsUnset() }

func (g *eksGroup) zones(subnets tree.Setting) nodegroup.List[string] {
	if !g.narrowsSubnets() {
		return g.call.d.Zones(subnets)
	}
	if zone := g.str("placement_group_az"); zone.IsSet() {
		return nodegroup.One(zone)
	}
	return nodegroup.Unknown[[]nodegroup.Value[string]](subnets.Origin().Because("the module keeps the subnets in the zones that offer the type"))
}

func (g *eksGroup) interfaces(types nodegroup.List[string]) nodegroup.List[nodegroup.Interface] {
	type interfaces = []nodegroup.Value[nodegroup.Interface]
	switch efa := g.flag("enable_efa_support", false); {
	case isOff(efa):
		return g.listedInterfaces()
	case !isOn(efa):
		return nodegroup.Maybe[interfaces](efa.Origin)
	case g.call.isFuture():
		return nodegroup.Unknown[interfaces](efa.Because("nodefit does not know the layout of the module's " + g.call.release.String()))
	default:
		g.drop("network_interfaces", "beside enable_efa_support, which makes interfaces of its own", "remove one of them")
		return g.efaInterfaces(firstType(types), efa.Origin)
	}
}

func (g *eksGroup) listedInterfaces() nodegroup.List[nodegroup.Interface] {
	listed := g.get("network_interfaces")
	if g.since(19) || isEmpty(listed) {
		return eksapi.Terraform.Interfaces(listed)
	}
	g.Advise(ruleid.NetworkCardIndex, nodegroup.Remedy{Help: "upgrade the module to v19, which first passes on network_card_index, and give each EFA a card of its own"})
	return tree.Objects(listed, func(s tree.Setting) nodegroup.Interface {
		const why = "this release of the module does not pass it on"
		nic := eksapi.Terraform.Interface(s)
		nic.Card = nodegroup.Defaulted(0, nic.Card.Because(why))
		if !g.since(18, 18) {
			nic.Type = nodegroup.Defaulted(nodegroup.ENA, nic.Type.Because(why))
		}
		return nic
	})
}

// efaInterfaces are those that the module makes for the cards of one type.
func (g *eksGroup) efaInterfaces(first nodegroup.Value[string], origin nodegroup.Origin) nodegroup.List[nodegroup.Interface] {
	efaOnly := g.flag("enable_efa_only", g.since(21))
	if isOff(efaOnly) && !slices.Equal(numbers(g.get("efa_indices")), []int{0}) {
		g.drop("efa_indices", "unless enable_efa_only is true, so every interface takes an IP address", "set enable_efa_only = true")
	}
	// Whatever the type, its first card gets an EFA.
	name, _ := first.Get()
	t, known := g.call.d.In.Catalog.Lookup(name)
	if !known {
		more := nodegroup.Maybe[nodegroup.Interface](origin.Because("the cards of the instance type are not known"))
		return nodegroup.Append(eksapi.EFALayout(1, nil, origin), more)
	}
	const help = "remove enable_efa_support, whose layout does not fit this type, and list network_interfaces yourself"
	g.Advise(ruleid.NetworkCardIndex, nodegroup.Remedy{Help: help})
	g.Advise(ruleid.EFATooManyInterfaces, nodegroup.Remedy{Help: help})
	withAddress := numbers(g.get("efa_indices"))
	return eksapi.EFALayout(max(len(t.Network.Cards), 1), func(card int) bool { return isOn(efaOnly) && !slices.Contains(withAddress, card) }, origin)
}

func numbers(list tree.Setting) (all []int) {
	for item := range list.Entries() {
		if n, ok := item.Int().Get(); ok {
			all = append(all, n)
		}
	}
	return all
}

// templateInputs go only into the launch template that the module builds.
var templateInputs = []string{
	edit.Mappings, "key_name", "network_interfaces", "enable_efa_support", "placement", "metadata_options", "vpc_security_group_ids",
	"instance_market_options", "capacity_reservation_specification", "enable_bootstrap_user_data", "user_data_template_path",
	preScript, extraArgs, postScript, preParts, postParts,
}

// finish states what depends on the template, once the API's facts are in the group.
func (g *eksGroup) finish(l launch) {
	const useBuilt = "move it into that template, or let the module build one"
	switch l.use {
	case builtTemplate:
		g.readUserData()
		if g.since(19) {
			g.drop("launch_template_id", "because it builds a launch template of its own", "set create_launch_template = false")
			g.call.d.OfferEFASlots(g.Group, g.get("network_interfaces"))
		}
	case ownTemplate:
		for _, key := range templateInputs {
			g.drop(key, "because the group brings its own launch template", useBuilt)
		}
		if l.own != nil {
			g.call.d.Use(g.Group, l.own, tree.Setting{})
		}
	case noTemplate:
		for _, key := range append([]string{"ami_id", "launch_template_id"}, templateInputs...) {
			g.drop(key, "because the group has no launch template", "remove it, or remove "+l.origin.Name+" so that the module builds a template")
		}
	}
}
