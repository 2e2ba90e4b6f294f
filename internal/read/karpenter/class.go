package karpenter

import (
	"fmt"
	"maps"
	"math"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/kube"
	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/image"
)

// nodeClass is an EC2NodeClass, seen or not.
type nodeClass struct {
	// object and part are nil for a class that the files do not hold.
	object *kube.Object
	// part is the class as the rules judge it, once for all its pools.
	part *read.Group
	// facts are what the class gives to each of its pools.
	facts  read.Group
	spec   tree.Setting
	family nodegroup.Value[family]
	// stock says that Karpenter picks an image for each instance type.
	stock bool
}

func (r reading) readClass(object *kube.Object) *nodeClass {
	c := &nodeClass{object: object, spec: object.Spec(), part: &read.Group{}}
	check := r.checker(c.part, kindClass)
	check.Missing(object.Manifest, "spec", "add spec")
	if c.spec.IsSet() {
		check.Check(c.spec, schemaOf(object))
		c.checkIdentity(check)
		c.checkImageTerms(check)
		c.checkVolumes(check)
		c.checkTags(check)
		c.checkPrimary(check)
		checkEviction(check, c.spec.Get("kubelet"))
	}
	c.describe()
	c.checkFamilyFits(c.part)

	problems := c.part.Problems
	*c.part = c.newGroup()
	c.part.Problems = problems
	c.part.Definition = map[read.Role]tree.Setting{read.Template: object.Manifest}
	r.identify(c.part, object)
	r.place(c.part)
	c.part.InstanceTypes = nodegroup.Maybe[[]nodegroup.Value[string]](nodegroup.Origin{})
	c.readKubelet(c.part, c.spec.Get("kubelet"))
	return c
}

// unseenClass stands for a class of which every setting is unknown.
func unseenClass(pool *kube.Object, ambiguous bool) *nodeClass {
	ref := classRef(pool).Get("name")
	why := fmt.Sprintf("the EC2NodeClass %s is not among the files checked; check its file along with this one", className(pool))
	switch {
	case ambiguous:
		why = fmt.Sprintf("several EC2NodeClasses are named %s; keep the one meant in the pool's file or folder", className(pool))
	case className(pool) == "":
		why = "the files do not tell which EC2NodeClass the pool uses"
	}
	c := &nodeClass{spec: tree.Named("spec", ref.At, &tree.Node{Kind: tree.Unknown, MaybeNull: true, Why: why})}
	c.describe()
	return c
}

// newGroup returns a group that holds the facts of the class.
func (c *nodeClass) newGroup() read.Group {
	g := c.facts
	g.Remedies = maps.Clone(g.Remedies)
	return g
}

func (c *nodeClass) describe() {
	g := &c.facts
	c.describeImage()
	c.describeBoot()
	g.Volumes = c.volumes()
	g.Interfaces = c.interfaces()
	g.PlacementGroup = c.spec.Get("placementGroupSelector").Flag()
	g.CapacityReservation = c.spec.Get("capacityReservationSelectorTerms").Flag()
	prefixes := c.spec.Get("ipPrefixCount").Int()
	if count, _ := prefixes.Get(); count > 0 || prefixes.IsSet() && prefixes.IsUnknown() {
		g.PodNetwork = nodegroup.Convert(prefixes, func(int) nodegroup.PodNetwork { return nodegroup.Prefixes })
	}
}

func (c *nodeClass) volumes() nodegroup.List[nodegroup.Volume] {
	mappings := c.spec.Get("blockDeviceMappings")
	if mappings.Flag().IsUnset() {
		return c.defaultVolumes(mappings.Origin().Because("Karpenter's default for the AMI family"))
	}
	return tree.Objects(mappings, func(mapping tree.Setting) nodegroup.Volume {
		return nodegroup.Volume{
			Device: mapping.Get("deviceName").Str(),
			Root:   mapping.Get("rootVolume").Bool(),
			Size: tree.Decode(mapping.Get("ebs", "volumeSize"), "a size with a unit", func(size tree.Setting) (int, bool) {
				bytes, ok := kube.Quantity(size.Scalar())
				return int(math.Ceil(bytes / (1 << 30))), ok && bytes >= 1e9 && bytes < 1e15
			}),
		}
	})
}

func (c *nodeClass) defaultVolumes(origin nodegroup.Origin) nodegroup.List[nodegroup.Volume] {
	volume := func(device string, gib int) nodegroup.Value[nodegroup.Volume] {
		return nodegroup.Defaulted(nodegroup.Volume{Device: nodegroup.Defaulted(device, origin), Size: nodegroup.Defaulted(gib, origin)}, origin)
	}
	f, known := c.family.Get()
	var volumes []nodegroup.Value[nodegroup.Volume]
	switch {
	case !known:
		return nodegroup.Maybe[[]nodegroup.Value[nodegroup.Volume]](c.family.Origin)
	case f.isCustom():
		return nodegroup.Unset[[]nodegroup.Value[nodegroup.Volume]](origin)
	case f.os == image.Bottlerocket:
		volumes = append(volumes, volume(f.os.RootDevice(), 4), volume(f.os.DataDevice(), 20))
	case f.os == image.Windows:
		volumes = append(volumes, volume(f.os.RootDevice(), 50))
	default:
		volumes = append(volumes, volume(f.os.RootDevice(), 20))
	}
	return nodegroup.Defaulted(volumes, origin)
}

func (c *nodeClass) interfaces() nodegroup.List[nodegroup.Interface] {
	public := c.spec.Get("associatePublicIPAddress").Bool()
	return tree.Objects(c.spec.Get("networkInterfaces"), func(s tree.Setting) nodegroup.Interface {
		const why = "EC2's default"
		kind := nodegroup.Convert(s.Get("interfaceType").Str(), func(name string) nodegroup.InterfaceType { return nodegroup.InterfaceType(name) })
		nic := nodegroup.Interface{
			Card: s.Get("networkCardIndex").Int().Or(0, why), Device: s.Get("deviceIndex").Int().Or(0, why), Type: kind.Or(nodegroup.ENA, why),
		}
		if nodegroup.Is(nic.Type, nodegroup.ENA) {
			nic.PublicIP = public
		}
		return nic
	})
}

// checkPrimary adds to EC2's rules for interfaces, which the rules know, the one that is Karpenter's own.
func (c *nodeClass) checkPrimary(check kube.Checker) {
	for nic := range c.spec.Get("networkInterfaces").Entries() {
		isPrimary := nodegroup.Is(nic.Get("networkCardIndex").Int(), 0) && nodegroup.Is(nic.Get("deviceIndex").Int(), 0)
		if isPrimary && nic.Get("interfaceType").Scalar() == string(nodegroup.EFAOnly) {
			check.Refuse(ruleid.NetworkCardIndex, nic.Get("deviceIndex"), "card 0, device 0 is not of the type interface",
				"set deviceIndex to 1, and add an item of the type interface at card 0, device 0")
		}
	}
}

// readKubelet reads the kubelet block, which is the class's in v1 and the pool's in v1beta1.
func (c *nodeClass) readKubelet(g *read.Group, kubelet tree.Setting) {
	f, _ := c.family.Get()
	if f.isCustom() {
		return // Karpenter plans by the block, but only the user data reaches kubelet
	}
	g.Node.MaxPods = kubelet.Get("maxPods").Int()
	switch perCore := kubelet.Get("podsPerCore"); {
	case perCore.IsSet() && f.os == image.Bottlerocket:
		g.Report(nodegroup.Problem{
			Rule: ruleid.SettingIgnored, Origin: perCore.Origin(),
			Message: "Bottlerocket has no podsPerCore, so it will be ignored",
			Remedy:  nodegroup.Remedy{Help: "set maxPods instead"},
		})
	case perCore.IsSet() && g.Node.MaxPods.IsSet() && !nodegroup.Is(perCore.Int(), 0):
		g.Node.MaxPods = nodegroup.Unknown[int](g.Node.MaxPods.Because("podsPerCore lowers the limit for each instance type"))
	}
}
