package eks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/pulumi/resource"
	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/internal/suggest"
	"github.com/nodefit/nodefit/internal/tree"
)

// The inputs that decide what a node is. A key that nearly spells one of them is a slip; any other is left to the compiler.
const (
	plainInputs = "amiType capacityType diskSize instanceTypes labels launchTemplate releaseVersion remoteAccess scalingConfig subnetIds taints"

	managedInputs = plainInputs + " amiId bootstrapExtraArgs bottlerocketSettings enableEfaSupport enableIMDSv2 kubeletExtraArgs " +
		"nodeadmExtraOptions operatingSystem placementGroupAvailabilityZone userData"

	selfManagedInputs = "amiId amiType bootstrapExtraArgs bottlerocketSettings desiredCapacity instanceType kubeletExtraArgs labels " +
		"maxSize minSize nodeRootVolumeSize nodeRootVolumeType nodeSubnetIds nodeUserData nodeUserDataOverride nodeadmExtraOptions " +
		"operatingSystem spotPrice taints"
)

// counterparts pair an input of managed groups with the one that self-managed groups have in its place.
var counterparts = [...][2]string{
	{"diskSize", "nodeRootVolumeSize"},
	{"scalingConfig", "desiredCapacity"},
	{"scalingConfig", "minSize"},
	{"scalingConfig", "maxSize"},
	{"subnetIds", "nodeSubnetIds"},
	{"capacityType", "spotPrice"},
}

// checkNames reports each key that is written in place of an input. One that a spread brings along may serve another end.
func checkNames(g *read.Group, resourceType string, args inputs) {
	known, own := strings.Fields(selfManagedInputs), 1
	switch resourceType {
	case typePlainNodeGroup:
		known, own = strings.Fields(plainInputs), 0
	case typeManagedNodeGroup:
		known, own = strings.Fields(managedInputs), 0
	}
	if args.Kind() != tree.Map {
		return
	}
	for setting := range args.Entries() {
		name := resource.Camel(setting.Name)
		if slices.Contains(known, name) || !setting.IsSet() || !setting.At.Contains(setting.Entry().KeyAt) {
			continue
		}
		meant, found := suggest.Nearest(name, known)
		if i := slices.IndexFunc(counterparts[:], func(pair [2]string) bool { return pair[1-own] == name }); i >= 0 {
			meant, found = counterparts[i][own], true
		}
		if found && args.get(meant).IsUnset() {
			g.Report(problem(ruleid.UnknownField, setting.Origin(),
				fmt.Sprintf("%s is no input of %s, so the group does not get it", setting.Name, g.Resource), "use "+args.spell(meant)))
		}
	}
}
