package eks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/read/pulumi/dependency"
	"github.com/nodefit/nodefit/selector/image"
)

// release is a version of the EKS package: 2_007_010 is 2.7.10.
type release int

// The releases that changed what becomes of a node group's inputs.
const (
	first                  release = 0
	derivesArchitecture    release = 2_002_000 // for self-managed groups
	addsOwnTemplate        release = 2_005_000 // and drops the user's
	writesMIME             release = 2_005_001
	putsImageInTemplate    release = 2_005_002
	keepsUserTemplate      release = 2_007_001
	omitsNeedlessImage     release = 2_007_007 // and the version beside an image
	movesDiskSize          release = 2_007_009
	derivesManagedArch     release = 2_007_010
	addsOperatingSystems   release = 3_000_000
	omitsAMITypeBesideData release = 3_000_001
	addsAL2023NVIDIA       release = 3_006_000
	usesLoneAMIID          release = 3_007_000
	addsEFA                release = 3_008_000

	lastOnAL2 release = 2_008_001
	// newest is the last release whose source was read. Later ones are taken to do the same.
	newest release = 4_003_000
)

var changes = [...]release{
	first, derivesArchitecture, addsOwnTemplate, writesMIME, putsImageInTemplate, keepsUserTemplate, omitsNeedlessImage,
	movesDiskSize, derivesManagedArch, addsOperatingSystems, omitsAMITypeBesideData, addsAL2023NVIDIA, usesLoneAMIID, addsEFA,
}

func (r release) String() string {
	return fmt.Sprintf("%d.%d.%d", r/1_000_000, r/1000%1000, r%1000)
}

// lastChange returns the index of the last change that a release has.
func (r release) lastChange() int {
	i, _ := slices.BinarySearch(changes[:], r+1)
	return i - 1
}

// releasesOf returns one release for each way in which those that may make a resource behave, oldest first.
// It returns none if the files leave the choice open.
func (s *stack) releasesOf(d *definition) []release {
	within := cmp.Or(s.in.ToolVersions["pulumi"], d.options.get("version").Scalar(), s.Releases)
	if known, ok := s.releases[within]; ok {
		return known
	}
	starts := make([]string, len(changes))
	for i, change := range changes {
		starts[i] = change.String()
	}
	var releases []release
	for _, v := range dependency.Samples(within, starts) {
		releases = append(releases, release(min(v.Major(), 999)*1_000_000+min(v.Minor(), 999)*1000+min(v.Patch(), 999)))
	}
	releases = slices.CompactFunc(releases, func(a, b release) bool { return a.lastChange() == b.lastChange() })
	s.releases[within] = releases
	return releases
}

// assumedRelease returns the newest release that can make a group. Those that pick AL2023
// have no image for an older Kubernetes, unless the group names one.
func (s *stack) assumedRelease(args inputs, cluster *definition, managed bool) release {
	version, _ := s.version(args.get("version")).Else(clusterVersion(cluster)).Get()
	al2023, _ := image.ByAMIType("AL2023_x86_64_STANDARD")
	if minor, ok := image.Minor(version); !ok || minor >= al2023.Oldest || !args.get("amiType").IsUnset() {
		return newest
	}
	for name := range strings.FieldsSeq(managedInputs + " gpu") {
		if since(name, managed) > lastOnAL2 && !args.get(name).IsUnset() {
			return newest
		}
	}
	return lastOnAL2
}

// since returns the release that gave ManagedNodeGroup, or else the self-managed groups, an input.
func since(input string, managed bool) release {
	switch input {
	case "operatingSystem", "bottlerocketSettings", "nodeadmExtraOptions", "userData":
		return addsOperatingSystems
	case "enableEfaSupport":
		return addsEFA
	case "kubeletExtraArgs", "bootstrapExtraArgs", "enableIMDSv2":
		if managed {
			return addsOwnTemplate
		}
	case "gpu", "amiId":
		if managed {
			return addsOperatingSystems
		}
	}
	return first
}
