package eval

import (
	"regexp"
	"strings"

	"github.com/nodefit/nodefit/nodegroup"
)

// callPatterns makes or applies a regular expression, which is how many programs tell an instance type's architecture.
func (m *machine) callPatterns(path string, args arguments) *value {
	compiled := func(flags *value) *value {
		source := args.first()
		switch {
		case source.kind != str || flags.kind != null && (flags.kind != str || strings.Trim(flags.scalar, "i") != ""):
			return computed(args.at, "this pattern", source, flags)
		case flags.scalar != "":
			return &value{kind: pattern, scalar: "(?i)" + source.scalar, at: args.at}
		}
		return &value{kind: pattern, scalar: source.scalar, at: args.at}
	}
	switch path {
	case "RegExp", "re.compile":
		return compiled(args.get(1, "flags"))
	case "re.match", "re.search", "re.fullmatch":
		return m.patternMethod(compiled(args.get(2, "flags")), strings.TrimPrefix(path, "re."), args.get(1, "string"), args.at)
	}
	return nil
}

// patternMethod gives a match as the list of its groups. It is unknown for a pattern that Go cannot compile.
func (m *machine) patternMethod(p *value, name string, subject *value, at nodegroup.Range) *value {
	// Patterns and their subjects are short where they matter, and matching takes the product of the two.
	const longest = 256
	source, followed := p.scalar, p.kind == pattern && subject.kind == str && max(len(p.scalar), len(subject.scalar)) <= longest
	switch name {
	case "match":
		source = "^(?:" + source + ")"
	case "fullmatch":
		source = "^(?:" + source + ")$"
	default:
		followed = followed && (name == "test" || name == "exec" || name == "search")
	}
	if !followed {
		return derived(at, name, p, subject)
	}
	m.spend(longest)
	compiled, err := regexp.Compile(source)
	if err != nil {
		return derived(at, "this pattern", p, subject)
	}

	found := compiled.FindStringSubmatchIndex(subject.scalar)
	switch {
	case name == "test":
		return truthValue(found != nil, at)
	case found == nil:
		return &value{scalar: "null", at: at}
	}
	groups := m.newList(at)
	for i := 0; i < len(found); i += 2 {
		group := nothing(at)
		if found[i] >= 0 {
			group = text(subject.scalar[found[i]:found[i+1]], subject.at)
		}
		m.push(groups, group)
	}
	return groups
}
