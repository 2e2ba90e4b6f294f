package eksctl

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/nodegroup"
)

const (
	twoZones   = "availabilityZones: [us-west-2a, us-west-2b]"
	ownSubnets = `vpc:
  subnets:
    public: {us-west-2a: {id: subnet-1}}
    private: {one: {id: subnet-2, az: us-west-2a}, two: {id: subnet-3, az: us-west-2b}}`
	efa        = "efaEnabled: true, availabilityZones: [us-west-2a], "
	privateEFA = efa + "privateNetworking: true, "
)

func TestZones(t *testing.T) {
	compare(t, func(g *read.Group) string { return showAll(g.Zones) }, []described{
		{managed(""), "-"},
		{managed("").under(twoZones), "[us-west-2a us-west-2b]"},
		{managed("availabilityZones: [us-west-2b]").under(twoZones), "[us-west-2b]"},
		{self("localZones: [us-west-2-lax-1a]"), "[us-west-2-lax-1a]"},
		{managed("").under(ownSubnets), "[us-west-2a]"},
		{managed("privateNetworking: true").under(ownSubnets), "[us-west-2a us-west-2b]"},
		{managed("privateNetworking: true, subnets: [two, subnet-2, subnet-9]").under(ownSubnets), "[us-west-2b us-west-2a ?]"},
	})
	judge(t,
		managed("availabilityZones: [us-west-2a], subnets: [subnet-1]").wants("setting-refused"),
		managed("subnets: [one]").under(ownSubnets).wants("setting-refused"),
		managed("availabilityZones: [us-west-2c]").under(twoZones).wants("zone-mismatch"),
		managed("availabilityZones: [us-west-2b]").under(ownSubnets).wants("zone-mismatch"),
		managed("availabilityZones: [us-west-2c]").under("availabilityZones: [us-west-2a, $ZONE]"),
		managed("availabilityZones: [us-east-1a]").wants("zone-mismatch"),
	)
}

func TestEFAInterfaces(t *testing.T) {
	compare(t, func(g *read.Group) string {
		items, complete := nodegroup.Items(g.Interfaces)
		var shown strings.Builder
		for _, item := range items {
			nic, _ := item.Get()
			card, _ := nic.Card.Get()
			device, _ := nic.Device.Get()
			fmt.Fprintf(&shown, "%s@%d,%d ", show(nic.Type), card, device)
		}
		return fmt.Sprintf("%scomplete=%v placed=%s", &shown, complete, show(g.PlacementGroup))
	}, []described{
		{managed("efaEnabled: false"), "complete=true placed=-"},
		{managed(efa + "instanceType: p4d.24xlarge"), "efa@0,0 efa@1,1 efa@2,1 efa@3,1 complete=true placed=true"},
		{managed(efa + "instanceType: p4d.24xlarge").with("0.173.0"), "efa@0,0 efa@1,1 efa@2,2 efa@3,3 complete=true placed=true"},
		{managed(efa + "instanceTypes: [p4d.24xlarge, g5.8xlarge]"), "efa@0,0 complete=true placed=true"},
		{managed(efa + "instanceType: $TYPE"), "efa@0,0 complete=false placed=true"},
		{managed(efa + "instanceType: g5.8xlarge, capacityReservation: {}"), "efa@0,0 complete=true placed=-"},
		{self(efa + "instanceType: g5.8xlarge, capacityReservation: {}"), "efa@0,0 complete=true placed=true"},
		{managed(efa + "launchTemplate: {id: lt-1}"), "complete=false placed=?"},
	})
}

func TestEFAFindings(t *testing.T) {
	const anywhere = "efaEnabled: true, instanceType: c5n.18xlarge, "
	judge(t,
		managed(privateEFA+"instanceType: p5.48xlarge"),
		managed(privateEFA+"instanceType: p5.48xlarge").with("0.173.0").wants("network-card-index"),
		managed(privateEFA+"instanceType: hpc6id.32xlarge").wants("network-card-index"),
		managed(privateEFA+"instanceType: p6-b300.48xlarge").wants("efa-too-many-interfaces network-card-index"),
		managed(efa+"instanceTypes: [c5n.9xlarge, c5n.4xlarge]").wants("efa-unsupported-instance"),
		managed(efa).wants("efa-unsupported-instance"),

		managed(anywhere+twoZones).wants("efa-multiple-zones/error"),
		self(anywhere+"subnets: [subnet-1, subnet-2]").wants("efa-multiple-zones/error"),
		managed(anywhere+"subnets: [subnet-1]"),
		managed(anywhere).wants("efa-multiple-zones/warning"),
		managed(anywhere).under(twoZones).wants("efa-multiple-zones/warning"),
		managed(anywhere).under(ownSubnets),
		managed(anywhere+"privateNetworking: true").under(ownSubnets).wants("efa-multiple-zones/warning"),
		managed(anywhere).under("vpc: {subnets: {public: {$A: {id: a}, $B: {id: b}}}}").wants("efa-multiple-zones/warning"),
		managed(anywhere).under("vpc: {subnets: {public: {one: {id: a}, two: {id: b}}}}"),

		managed(efa+"instanceType: c5n.18xlarge"),
		self(efa+"instanceType: p4d.24xlarge").wants("multi-nic-public-ip"),
		self(efa+"instanceType: p4d.24xlarge, privateNetworking: $PRIVATE"),
		self(efa+"instanceType: p4d.24xlarge").under("vpc: {clusterEndpoints: {privateAccess: true}}"),
	)
}

func TestPodNetwork(t *testing.T) {
	compare(t, func(g *read.Group) string { return show(g.PodNetwork) }, []described{
		{managed(""), "-"},
		{managed("").under("addons: [{name: vpc-cni}]"), "secondary-ips"},
		{managed("").under(`addons: [{name: vpc-cni, configurationValues: '{"env": {"ENABLE_PREFIX_DELEGATION": "true"} }'}]`), "prefixes"},
		{managed("").under("addons: [{name: vpc-cni}]\nkubernetesNetworkConfig: {ipFamily: ipv6}"), "ipv6"},
		{managed("").under("addonsConfig: {disableDefaultAddons: true}"), "other"},
	})
}
