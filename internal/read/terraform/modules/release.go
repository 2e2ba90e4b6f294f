package modules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/go-version"
)

// release is a version of a module: major, minor and patch.
type release [3]int

// last stands for the newest minor or patch release that there is.
const last = 999

func (r release) major() int { return r[0] }

func (r release) compare(other release) int { return slices.Compare(r[:], other[:]) }

// since reports whether r is the given release, of one to three numbers, or a later one.
func (r release) since(numbers ...int) bool { return slices.Compare(r[:], numbers) >= 0 }

func (r release) String() string {
	switch {
	case r[1] == last:
		return fmt.Sprintf("v%d", r[0])
	case r[2] == last || r[2] == 0:
		return fmt.Sprintf("v%d.%d", r[0], r[1])
	}
	return fmt.Sprintf("v%d.%d.%d", r[0], r[1], r[2])
}

func parseRelease(text string) (release, bool) {
	parsed, err := version.NewVersion(strings.TrimSpace(text))
	// A commit's hash can pass for a number with a suffix.
	if err != nil || parsed.Prerelease() != "" || parsed.Segments()[0] > last {
		return release{}, false
	}
	return release(parsed.Segments()[:3]), true
}

// allowed lists, newest first, the newest release of each major version that a
// constraint allows. Those after newestMajor count only if it allows no other.
// A branch or commit allows any.
func allowed(constraint string, newestMajor int) []release {
	// Checking constraints costs more than reading a group, and a repository has few distinct ones.
	key := fmt.Sprint(newestMajor, " ", constraint)
	known, ok := allowedBy.Load(key)
	if !ok {
		known, _ = allowedBy.LoadOrStore(key, findAllowed(constraint, newestMajor))
	}
	return known.([]release)
}

var allowedBy sync.Map

func findAllowed(constraint string, newestMajor int) []release {
	var candidates []release
	for major := range newestMajor + 1 {
		candidates = append(candidates, release{major, last, last})
	}
	named := false
	for term := range strings.SplitSeq(constraint, ",") {
		if r, ok := parseRelease(strings.TrimLeft(term, " =<>~!")); ok {
			named = true
			candidates = append(candidates, r, release{r[0], last, last}, release{r[0], r[1], last}, release{r[0], r[1] - 1, last}, release{r[0], r[1], r[2] - 1})
		}
	}
	if constraints, err := version.NewConstraint(constraint); named && err == nil {
		candidates = slices.DeleteFunc(candidates, func(r release) bool {
			v, err := version.NewVersion(fmt.Sprintf("%d.%d.%d", r[0], r[1], r[2]))
			return err != nil || min(r[1], r[2]) < 0 || !constraints.Check(v)
		})
	}
	isFuture := func(r release) int { return min(max(r.major()-newestMajor, 0), 1) }
	slices.SortFunc(candidates, func(a, b release) int { return cmp.Or(isFuture(a)-isFuture(b), b.compare(a)) })
	if len(candidates) == 0 {
		return allowed("", newestMajor)
	}
	return slices.CompactFunc(candidates, func(a, b release) bool { return a.major() == b.major() })
}
