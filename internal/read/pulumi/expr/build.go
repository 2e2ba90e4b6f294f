package expr

import "github.com/nodefit/nodefit/internal/tree"

// String returns a string literal.
func String(pos Pos, value string) *Literal { return &Literal{pos, tree.String, value} }

// Field returns the member of an object at the end of a path of names.
func Field(pos Pos, object Node, path ...string) Node {
	for _, name := range path {
		object = &Member{pos, object, String(pos, name)}
	}
	return object
}

// Apply returns a call with positional arguments.
func Apply(pos Pos, callee Node, args ...Node) *Call {
	call := &Call{Pos: pos, Callee: callee}
	for _, arg := range args {
		call.Args = append(call.Args, Item{Pos: Pos(arg.Range()), Value: arg})
	}
	return call
}

// Declare returns the declaration of one variable.
func Declare(pos Pos, name string, value Node) *Assign {
	return &Assign{Pos: pos, Target: &Name{pos, name}, Value: value, Declare: true}
}

// Sequence returns a block that only groups nodes.
func Sequence(pos Pos, body ...Node) *Block { return &Block{Pos: pos, Body: body} }

// Labelled returns a block that an Exit can leave.
func Labelled(pos Pos, label string, body ...Node) *Block {
	return &Block{Pos: pos, Label: label, Body: body}
}

// FuncBody returns the body of a function that results in nothing unless it returns.
func FuncBody(pos Pos, body ...Node) *Block { return Labelled(pos, Return, append(body, nil)...) }

// CalleeName returns the last name in a call's callee, such as "Cluster" for eks.Cluster.
func (c *Call) CalleeName() string {
	switch callee := c.Callee.(type) {
	case *Name:
		return callee.Name
	case *Member:
		if key, ok := callee.Key.(*Literal); ok {
			return key.Value
		}
	}
	return ""
}
