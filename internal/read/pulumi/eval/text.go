package eval

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
)

// bytesPerStep is how much of a string can be copied for the price of a step.
const bytesPerStep = 32

func parentDir(path string) string { return filepath.Dir(path) }

// spans returns a value as it reads inside a string, with a hole if that is not known.
func (m *machine) spans(v *value) tree.Text {
	switch {
	case v.text != nil && !v.text.Encoded:
		m.spend(len(v.text.Spans) + len(v.scalar)/bytesPerStep)
		return *v.text
	case v.kind == boolean && m.Python:
		return tree.Align(strings.ToUpper(v.scalar[:1])+v.scalar[1:], v.at)
	case v.isScalar():
		m.spend(len(v.scalar)/bytesPerStep + strings.Count(v.scalar, "\n"))
		return tree.Align(v.scalar, v.at)
	}
	return tree.Text{Spans: []tree.Span{{Value: tree.Hole, At: v.at}}}
}

// concat joins values into a string.
func (m *machine) concat(at nodegroup.Range, parts ...*value) *value {
	var filled []*value
	for _, part := range parts {
		if part.kind != str || part.scalar != "" {
			filled = append(filled, part)
		}
	}
	if len(filled) == 1 && filled[0].kind == unknown {
		// "${template.id}" is still that id.
		return filled[0].surely()
	}
	texts := make([]tree.Text, len(filled))
	for i, part := range filled {
		texts[i] = m.spans(part)
	}
	return m.fromText(tree.Concat(texts...), at, filled...)
}

// fromText returns the string of a text that was made from values. It is unknown if the text has holes.
func (m *machine) fromText(t tree.Text, at nodegroup.Range, from ...*value) *value {
	whole := t.String()
	m.spend(len(whole)/bytesPerStep + len(t.Spans))
	result := text(whole, at)
	if t.HasHoles() {
		result = computed(at, "text", from...)
	}
	result.text = &t
	return result
}

// encode returns a string in base64, which keeps its text for the analysis of user data.
func (m *machine) encode(v *value, at nodegroup.Range) *value {
	encoded := computed(at, "base64", v)
	switch {
	case v.kind == str:
		// A ref holds only a digest of a long string, and that is what a comparison needs.
		encoded.why = "it is encoded"
	case v.text == nil:
		return encoded
	}
	t := v.text
	if t == nil || !t.Encoded {
		plain := m.spans(v)
		t = &tree.Text{Spans: plain.Spans, Encoded: true}
	}
	encoded.text = t
	return encoded
}

// textMethod calls a method of a string that is at least partly known. It returns nil for one that it does not know.
func (m *machine) textMethod(v *value, name string, args arguments) *value {
	switch name {
	case "toString":
		if args.first().scalar == "base64" {
			return m.encode(v, args.at)
		}
		return v
	case "encode", "decode", "read", "resolve", "absolute":
		return v
	case "join":
		return m.joinList(args.first(), v, args.at)
	case "concat":
		return m.concat(args.at, append([]*value{v}, args.positional...)...)
	}
	if v.text != nil && v.text.Encoded {
		return nil
	}

	t := m.spans(v)
	whole := t.String()
	switch name {
	case "trim", "strip", "trimStart", "lstrip", "trimEnd", "rstrip":
		if len(args.positional) > 0 {
			return nil
		}
		start, end := len(whole)-len(strings.TrimLeft(whole, " \t\r\n")), len(strings.TrimRight(whole, " \t\r\n"))
		switch name {
		case "trimStart", "lstrip":
			end = len(whole)
		case "trimEnd", "rstrip":
			start = 0
		}
		return m.fromText(t.Slice(start, end), v.at, v)
	case "replace", "replaceAll":
		return m.replace(v, t, name == "replaceAll" || m.Python, args)
	case "format":
		return m.braceFormat(v, args)
	}
	if v.kind != str {
		return nil
	}
	return m.knownTextMethod(v, name, args)
}

func (m *machine) knownTextMethod(v *value, name string, args arguments) *value {
	switch name {
	case "toLowerCase", "lower":
		return text(strings.ToLower(v.scalar), v.at)
	case "toUpperCase", "upper":
		return text(strings.ToUpper(v.scalar), v.at)
	case "read_text", "read_bytes":
		return m.readFile(v, args.at)
	}
	arg := args.first()
	if arg.kind == str && (name == "split" || name == "rsplit") {
		return m.split(v, name == "rsplit", args)
	}
	if arg.kind != str || len(args.positional) != 1 {
		return nil
	}
	switch name {
	case "startsWith", "startswith":
		return truthValue(strings.HasPrefix(v.scalar, arg.scalar), args.at)
	case "endsWith", "endswith":
		return truthValue(strings.HasSuffix(v.scalar, arg.scalar), args.at)
	case "includes":
		return m.contains(v, arg, args.at)
	case "joinpath":
		return text(filepath.Join(v.scalar, arg.scalar), args.at)
	case "removeprefix":
		return text(strings.TrimPrefix(v.scalar, arg.scalar), v.at)
	case "removesuffix":
		return text(strings.TrimSuffix(v.scalar, arg.scalar), v.at)
	}
	return nil
}

// split takes a limit too: on the cuts in Python, and on the parts that are kept in JavaScript.
func (m *machine) split(v *value, fromEnd bool, args arguments) *value {
	separator, given := args.first().scalar, args.get(1, "maxsplit")
	m.spend(strings.Count(v.scalar, separator))
	parts := strings.Split(v.scalar, separator)
	switch limit, ok := given.int(); {
	case !ok && given.kind != null:
		return nil
	case !ok || limit < 0 || limit >= len(parts):
	case !m.Python:
		parts = parts[:limit]
	case fromEnd:
		cut := len(parts) - limit
		parts = append([]string{strings.Join(parts[:cut], separator)}, parts[cut:]...)
	default:
		parts = append(parts[:limit], strings.Join(parts[limit:], separator))
	}
	items := make([]*value, len(parts))
	for i, part := range parts {
		items[i] = text(part, v.at)
	}
	return m.newList(args.at, items...)
}

func (m *machine) replace(v *value, t tree.Text, all bool, args arguments) *value {
	old, replacement := args.first(), args.get(1, "")
	if old.kind != str || old.scalar == "" || len(args.positional) != 2 || replacement.kind == function {
		return nil
	}
	done := false
	return m.rewrite(v, t, args.at, func(rest string) (int, int, *value) {
		i := strings.Index(rest, old.scalar)
		if done {
			i = -1
		}
		done = !all
		return i, len(old.scalar), replacement
	})
}

// rewrite replaces parts of a text. next returns the offset and length of the
// next part in what remains, or -1, and what to put there.
func (m *machine) rewrite(v *value, t tree.Text, at nodegroup.Range, next func(rest string) (offset, length int, with *value)) *value {
	whole, from := t.String(), []*value{v}
	var texts []tree.Text
	for done := 0; ; {
		m.spend(1 + len(t.Spans)/entriesPerStep)
		offset, length, with := next(whole[done:])
		if offset < 0 {
			return m.fromText(tree.Concat(append(texts, t.Slice(done, len(whole)))...), at, from...)
		}
		texts, from = append(texts, t.Slice(done, done+offset), m.spans(with)), append(from, with)
		done += offset + length
	}
}

// braceFormat is Python's str.format.
func (m *machine) braceFormat(v *value, args arguments) *value {
	position := 0
	return m.rewrite(v, m.spans(v), args.at, func(rest string) (int, int, *value) {
		i := strings.IndexAny(rest, "{}")
		if i >= 0 && i+1 < len(rest) && rest[i+1] == rest[i] {
			return i, 2, text(rest[i:i+1], v.at)
		}
		if i < 0 || rest[i] == '}' {
			return -1, 0, nil
		}
		field, _, closed := strings.Cut(rest[i+1:], "}")
		if !closed {
			return -1, 0, nil
		}
		index, err := strconv.Atoi(field)
		switch {
		case field == "":
			index = position
			position++
		case err != nil:
			index = -1
		}
		return i, len(field) + 2, args.get(index, field)
	})
}

// percentFormat is Python's % on a string.
func (m *machine) percentFormat(v, values *value, at nodegroup.Range) *value {
	position := 0
	return m.rewrite(v, m.spans(v), at, func(rest string) (int, int, *value) {
		i := strings.IndexByte(rest, '%')
		if i < 0 || i+1 == len(rest) {
			return -1, 0, nil
		}
		if rest[i+1] == '%' {
			return i, 2, text("%", v.at)
		}
		with := values
		if values.kind == list {
			with = m.member(values, numeric(float64(position), at), at)
			position++
		}
		if rest[i+1] != 's' && rest[i+1] != 'd' {
			with = computed(at, "%", with)
		}
		return i, 2, with
	})
}

func (m *machine) joinList(items, separator *value, at nodegroup.Range) *value {
	if items.kind != list || !items.cell.isExact() {
		return computed(at, "join", items, separator)
	}
	var parts []*value
	for i, e := range items.cell.entries {
		if i > 0 {
			parts = append(parts, separator)
		}
		parts = append(parts, e.value)
	}
	return m.concat(at, parts...)
}

// dedent is Python's textwrap.dedent.
func (m *machine) dedent(v *value, at nodegroup.Range) *value {
	t := m.spans(v)
	whole, margin := t.String(), -1
	for line := range strings.Lines(whole) {
		if indent := len(line) - len(strings.TrimLeft(line, " \t")); strings.TrimSpace(line) != "" && (margin < 0 || indent < margin) {
			margin = indent
		}
	}
	var lines []tree.Text
	offset := 0
	for line := range strings.Lines(whole) {
		m.spend(1 + len(t.Spans)/entriesPerStep)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		lines = append(lines, t.Slice(offset+max(min(indent, margin), 0), offset+len(line)))
		offset += len(line)
	}
	return m.fromText(tree.Concat(lines...), at, v)
}
