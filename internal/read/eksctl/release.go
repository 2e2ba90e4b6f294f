package eksctl

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/image"
)

// release is N for eksctl 0.N.
type release int

// The first release with each behaviour, from the tags of eksctl's repository.
const (
	gp3ByDefault             release = 37
	namesValidated           release = 57
	ssmBuiltIn               release = 63
	windowsGPURefused        release = 71
	customImageNeedsOverride release = 91 // self-managed; managed groups always did
	runtimeExcludesOverride  release = 102
	windowsGPUAllowed        release = 110
	managedWindows           release = 124
	customImageNeedsFamily   release = 130
	imdsV2ByDefault          release = 143
	efaOnDeviceOne           release = 174
	managedWindowsKeepsImage release = 176
	al2023ForNewManaged      release = 179 // on Kubernetes 1.30 and later
	al2023TakesOverride      release = 199
	noMetalInTypeTable       release = 204
	armGPUNeedsImage         release = 206
	al2023ForNewGroups       release = 209 // on Kubernetes 1.33 and later
	zeroGPUsDropsAll         release = 215
	al2023ByDefault          release = 219

	// keysAsOf is the release that schema.txt and the image families describe.
	keysAsOf release = 230
	newest   release = math.MaxInt32
)

func (r release) String() string { return "0." + strconv.Itoa(int(r)) }

// parseRelease reads "0.176", "0.176.0" or "v0.176.0". It returns 0 for "".
func parseRelease(version string) (release, error) {
	if version == "" {
		return 0, nil
	}
	major, rest, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	minor, _, _ := strings.Cut(rest, ".")
	first, majorErr := strconv.ParseUint(major, 10, 16)
	second, minorErr := strconv.ParseUint(minor, 10, 16)
	switch {
	case majorErr != nil || minorErr != nil || first == 0 && second == 0:
		return 0, fmt.Errorf("%q is not a version of eksctl; write one such as eksctl=%s.0", version, keysAsOf)
	case first > 0:
		return newest, nil
	}
	return release(second), nil
}

// newestFor returns the last release that creates clusters of Kubernetes 1.minor. 0 is a version not known.
func newestFor(minor int) release {
	const oldestListed = 14
	last := [...]release{34, 52, 67, 75, 92, 108, 126, 130, 150} // 1.14 to 1.22
	if minor == 0 || minor >= oldestListed+len(last) {
		return newest
	}
	return last[max(minor-oldestListed, 0)]
}

// minorOf returns 30 for Kubernetes 1.30, and 0 if the version is not known.
func minorOf(version nodegroup.Value[string]) int {
	text, _ := version.Get()
	minor, _ := image.Minor(text)
	return max(minor, 0)
}
