package kops

import (
	"fmt"
	"strconv"

	"github.com/nodefit/nodefit/selector/image"
)

// release is N for kOps 1.N.
type release int

// The first release with each behaviour, from the tags of kOps's repository.
const (
	containerdByDefault     release = 20
	gpuMixRefused           release = 22
	singleControlPlaneNodes release = 26
	dockerRefused           release = 29
	clusterDriverForced     release = 34
	zonesRequired           release = 35

	// newest is the release that the tables describe.
	newest release = 37
)

func (r release) String() string { return "1." + strconv.Itoa(int(r)) }

// parseRelease reads "1.30", "1.30.2" or "v1.30.2". It returns 0 for "".
func parseRelease(version string) (release, error) {
	minor, ok := image.Minor(version)
	if version != "" && (!ok || minor < 1) {
		return 0, fmt.Errorf("%q is not a version of kOps; write one such as kops=1.34.1", version)
	}
	return release(minor), nil
}

// newestFor returns the last release that supports Kubernetes 1.minor. 0 is a version not known.
func newestFor(minor int) release {
	const oldestListed = 10
	last := [...]release{18, 19, 19, 20, 20, 21, 21, 22, 23, 24, 25, 26, 27, 28, 29, 31, 31, 33, 33, 35, 35} // 1.10 to 1.30
	if minor <= 0 || minor >= oldestListed+len(last) {
		return max(newest, release(minor))
	}
	return last[max(minor-oldestListed, 0)]
}
