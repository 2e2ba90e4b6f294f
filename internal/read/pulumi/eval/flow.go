package eval

import (
	"slices"

	"github.com/nodefit/nodefit/internal/read/pulumi/expr"
)

// flow is where in the program's control flow the evaluation is.
type flow struct {
	// dead says that the path being followed has left, by an exit or a throw.
	dead bool
	// unsure counts the branches on unknown conditions that the path is in, and condition is the last such.
	unsure    int
	condition *value
	targets   []*target
}

// mark is a moment to which the heap can return.
type mark struct{ trail, births int }

// path is how one way through a piece of code ended.
type path struct {
	result  *value
	changed map[*cell]content
	// order has the keys of changed, so that merging does not depend on a map's order.
	order []*cell
	// Cells born after the mark exist on this path only if born within these bounds.
	after, until int
}

// target is a labelled block that is running, with the paths that have left it early.
type target struct {
	label  string
	start  mark
	unsure int
	exits  []path
	// result is set when the only path leaves, which needs no merging.
	result *value
}

func (m *machine) mark() mark { return mark{len(m.trail), m.births} }

func (m *machine) capture(start mark, result *value) path {
	m.spend(len(m.trail) - start.trail)
	p := path{result: result, changed: map[*cell]content{}, after: start.births, until: m.births}
	for _, change := range m.trail[start.trail:] {
		if _, seen := p.changed[change.cell]; !seen {
			p.changed[change.cell] = change.cell.content
			p.order = append(p.order, change.cell)
		}
	}
	return p
}

func (m *machine) undo(start mark) {
	for _, change := range slices.Backward(m.trail[start.trail:]) {
		// Clipped, so that the next append cannot overwrite what a captured path appended.
		change.cell.content = content{slices.Clip(change.before.entries), change.before.open}
	}
	m.trail = m.trail[:start.trail]
}

// merge makes the heap, which is as it was at start, what is known after any one of the paths.
func (m *machine) merge(start mark, paths []path) *value {
	if m.dead = len(paths) == 0; m.dead {
		return nothing(m.at)
	}
	// Objects are joined by their content, so each must be up to date before the variables that hold it.
	var objects, variables []*cell
	seen := map[*cell]bool{}
	for _, p := range paths {
		for _, c := range p.order {
			switch entries := p.changed[c].entries; {
			case seen[c]:
			case len(entries) == 1 && entries[0].key == variableKey:
				variables = append(variables, c)
			default:
				objects = append(objects, c)
			}
			seen[c] = true
		}
	}
	slices.SortFunc(objects, func(a, b *cell) int { return b.born - a.born })
	for _, c := range slices.Concat(objects, variables) {
		m.store(c, m.mergeCell(c, start, paths))
	}

	result := paths[0].result
	for _, p := range paths[1:] {
		result = m.join(result, p.result)
	}
	return result
}

func (m *machine) mergeCell(c *cell, start mark, paths []path) content {
	m.spend(len(paths))
	var merged *content
	for _, p := range paths {
		state, changed := p.changed[c]
		switch {
		case changed:
		case c.born <= start.births || p.after < c.born && c.born <= p.until:
			state = c.content
		default:
			continue
		}
		if merged != nil {
			state = m.joinContents(*merged, state, 0)
		}
		merged = &state
	}
	return *merged
}

// branch takes one of two ways by a condition, or both if it is not known. A nil way does nothing.
func (m *machine) branch(condition *value, then, otherwise func() *value) *value {
	run := func(way func() *value) *value {
		if way == nil {
			return nothing(condition.at)
		}
		return way()
	}
	switch truth, known := m.truth(condition); {
	case m.dead:
		return condition
	case known && truth:
		return run(then)
	case known:
		return run(otherwise)
	}

	start := m.mark()
	var paths []path
	m.unsure++
	for _, way := range []func() *value{then, otherwise} {
		own := mark{start.trail, m.births}
		if result := run(way); !m.dead {
			paths = append(paths, m.capture(own, result))
		}
		m.undo(start)
		m.dead = false
	}
	m.unsure--
	m.condition = condition
	return m.merge(start, paths)
}

// perhaps runs code that may or may not run.
func (m *machine) perhaps(cause *value, code func()) {
	m.branch(derived(cause.at, "whether", cause), func() *value { code(); return nothing(cause.at) }, nil)
}

// repeatedly runs code that may run any number of times. While a round changes
// what the next would see, its resources are dropped and the code runs again.
func (m *machine) repeatedly(cause *value, code func()) {
	const rounds = 3
	for round := 1; !m.dead; round++ {
		start, made := m.mark(), len(m.made)
		m.perhaps(cause, code)
		m.closeLists(start, cause)
		if round == rounds || !m.losesKnowledge(start) {
			return
		}
		for _, dropped := range m.made[made:] {
			m.namesakes[dropped.Type+"::"+dropped.Name]--
		}
		m.made = m.made[:made]
	}
}

// closeLists replaces the elements that a repeated piece of code appended with "any number more".
func (m *machine) closeLists(start mark, cause *value) {
	for _, change := range m.trail[start.trail:] {
		c, had := change.cell, len(change.before.entries)
		if c.born <= start.births && len(c.entries) > had && c.entries[had].key == "" {
			appended := &value{kind: list, cell: m.newCell(c.entries[had:])}
			m.store(c, content{slices.Clip(c.entries[:had]), derived(cause.at, "rest", cause, appended)})
		}
	}
}

// losesKnowledge reports whether something that was known at start no longer is.
func (m *machine) losesKnowledge(start mark) bool {
	return slices.ContainsFunc(m.trail[start.trail:], func(c change) bool {
		now := c.cell.content
		return c.cell.born <= start.births && (c.before.open == nil && now.open != nil ||
			!slices.EqualFunc(c.before.entries, now.entries, func(a, b entry) bool {
				return a.maybe == b.maybe && (same(a.value, b.value) || a.value.kind == unknown && a.value.maybeNull == b.value.maybeNull)
			}))
	})
}

func (m *machine) block(node *expr.Block, s *scope) *value {
	if node.Scoped {
		s = s.child()
	}
	var own *target
	if node.Label != "" {
		own = &target{label: node.Label, start: m.mark(), unsure: m.unsure}
		m.targets = append(m.targets, own)
	}
	result := nothing(node.Range())
	for _, statement := range node.Body {
		if m.dead {
			break
		}
		result = m.eval(statement, s)
	}
	if own == nil {
		return result
	}

	m.targets = m.targets[:len(m.targets)-1]
	switch {
	case own.result != nil:
		m.dead = false
		return own.result
	case len(own.exits) == 0:
		return result
	case !m.dead:
		own.exits = append(own.exits, m.capture(own.start, result))
	}
	m.undo(own.start)
	return m.merge(own.start, own.exits)
}

func (m *machine) exit(node *expr.Exit, s *scope) *value {
	result := m.eval(node.Value, s)
	if m.dead {
		return result
	}
	alone := true
	for _, t := range slices.Backward(m.targets) {
		alone = alone && len(t.exits) == 0
		if t.label != node.Label {
			continue
		}
		if alone && t.unsure == m.unsure {
			t.result = result
		} else {
			t.exits = append(t.exits, m.capture(t.start, result))
		}
		m.dead = true
		return result
	}
	// A throw that is sure to happen is passed over: it mostly asks for
	// configuration that is kept elsewhere, and the groups after it still matter.
	m.dead = m.isConditional()
	return result
}

// isConditional reports whether the path being followed is one of several.
func (m *machine) isConditional() bool {
	return m.unsure > 0 || slices.ContainsFunc(m.targets, func(t *target) bool { return len(t.exits) > 0 })
}

func (m *machine) while(node *expr.While, s *scope) {
	exits := m.pendingExits()
	for !m.dead {
		condition := m.eval(node.Cond, s)
		switch truth, known := m.truth(condition); {
		case known && !truth:
			return
		// Once a round may have left the loop, counting further rounds tells nothing.
		case !known || m.pendingExits() > exits:
			m.repeatedly(condition, func() { m.eval(expr.Sequence(node.Pos, node.Body, node.Step, node.Cond), s) })
			return
		}
		if m.eval(node.Body, s); m.dead {
			return
		}
		if node.Scoped {
			s = m.copyScope(s)
		}
		m.eval(node.Step, s)
	}
}

func (m *machine) pendingExits() (count int) {
	for _, t := range m.targets {
		count += len(t.exits)
	}
	return count
}

// iterate visits each element of a list, or each key of a dict, with its position.
func (m *machine) iterate(over *value, visit func(item, index *value)) {
	if over.isMap() {
		over = m.view(over, "entries", over.at)
	}
	rest := over
	if over.kind == list || over.kind == dict {
		exact := over.cell.open == nil
		for i, e := range over.cell.entries {
			if m.dead {
				return
			}
			m.spend(1)
			item, index := e.value, numeric(float64(i), e.at)
			if over.kind == dict {
				item = text(e.key, e.keyAt)
			}
			if !exact {
				index = derived(e.at, "index", over, index).surely()
			}
			if exact = exact && !e.maybe; e.maybe {
				m.perhaps(item, func() { visit(item, index) })
			} else {
				visit(item, index)
			}
		}
		rest = over.cell.open
	}
	if rest != nil && rest.kind != null {
		m.repeatedly(rest, func() {
			visit(derived(rest.at, "element", rest).surely(), derived(rest.at, "index", rest).surely())
		})
	}
}
