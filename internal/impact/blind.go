package impact

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/read"
)

// blindSpot is a part of one side that may hold groups and cannot be read.
type blindSpot struct {
	side *side
	Place
	// key is the file's, and content what cannot be read of it, less its layout.
	key, content string
	reason       string
	kind         blindness
}

type blindness uint8

const (
	malformed blindness = iota // the file is broken
	skipped                    // the file is in a form that nodefit does not read
	partial                    // an expression in the file decides which groups there are
)

func (s *side) blindSpots() []blindSpot {
	var spots []blindSpot
	add := func(kind blindness, at Place, reason, content string) {
		if kind != partial {
			content, _ = s.in.Files.Peek(s.in.Files.Abs(at.File))
		}
		spot := blindSpot{s, at, s.key(at.File), strings.Join(strings.Fields(content), " "), reason, kind}
		if !slices.Contains(spots, spot) {
			spots = append(spots, spot)
		}
	}
	for _, failure := range s.Failures {
		add(malformed, Place{failure.Path, failure.Line}, failure.Err.Error(), "")
	}
	for _, skip := range s.Skipped {
		add(skipped, Place{File: skip.Path}, skip.Reason, "")
	}
	for _, gap := range s.Gaps {
		if gap.Field == "groups" && !gap.At.IsZero() {
			add(partial, placeOf(gap.At), gap.Reason, gap.At.Text())
		}
	}
	return spots
}

// splitSpots sets apart the spots that both sides have alike, in whichever file. Those hide no change of their own.
func splitSpots(old, current *side) (changed, steady []blindSpot) {
	before := old.blindSpots()
	for _, spot := range current.blindSpots() {
		alike := func(b blindSpot) bool { return b.kind == spot.kind && b.content == spot.content }
		i := slices.IndexFunc(before, func(b blindSpot) bool { return alike(b) && b.key == spot.key })
		if i < 0 && spot.content != "" {
			i = slices.IndexFunc(before, func(b blindSpot) bool { return alike(b) && !current.has(b.key) })
		}
		if i < 0 {
			changed = append(changed, spot)
			continue
		}
		before, steady = slices.Delete(before, i, i+1), append(steady, spot)
	}
	return append(changed, before...), steady
}

func (s *side) has(key string) bool { return s.in.Files.IsFile(s.path(key)) }

// mayHide reports whether a group that only the other side shows could be in the spot.
func (b blindSpot) mayHide(g *read.Group, other *side) bool {
	file, scope := other.key(g.At.File.Path), other.key(g.Scope)
	inScope := g.Scope != g.At.File.Path && within(b.side.path(scope), b.side.path(b.key))
	switch b.kind {
	case malformed:
		// A broken var file or module takes groups with it from afar. Other tools' groups stand alone in their files.
		return b.key == file || !other.has(b.key) && !b.side.has(file) || g.Scope != g.At.File.Path && (inScope || isTerraform(b.File))
	case skipped:
		return b.key == file || inScope || !other.has(b.key) && (!b.side.has(file) || path.Dir(b.key) == path.Dir(file))
	}
	return b.key == file || inScope
}

func isTerraform(file string) bool {
	return slices.Contains([]string{".tf", ".tofu", ".tfvars"}, filepath.Ext(strings.TrimSuffix(file, ".json")))
}

// explain says why the spot leaves an effect unknown.
func (b blindSpot) explain() string {
	if b.kind == partial {
		return "some groups on the " + b.side.name + " side are out of sight (" + b.Place.String() + ": " + b.reason + ")"
	}
	return "the " + b.side.name + " side cannot be read (" + b.Place.String() + ": " + b.reason + ")"
}
