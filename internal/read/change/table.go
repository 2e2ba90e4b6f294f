package change

import (
	"fmt"
	"strconv"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
)

// Pair is a group before and after a change. Old is nil for a group that is
// added, and New for one that is removed.
type Pair struct{ Old, New *read.Group }

// Latest returns the newest version of the group that there is.
func (p Pair) Latest() *read.Group {
	if p.New != nil {
		return p.New
	}
	return p.Old
}

// Earliest returns the oldest version of the group that there is.
func (p Pair) Earliest() *read.Group {
	if p.Old != nil {
		return p.Old
	}
	return p.New
}

// Table is what a tool does with each change of one group.
type Table struct {
	Sections       []Section
	Create, Delete Outcome
	// Rename is for a group that differs only in its ID. Without one, the old
	// group is deleted and the new one created.
	Rename Outcome
	// Caution holds whichever field of the group changes. It may be empty.
	Caution string
}

// Section covers one of the objects that define a group.
type Section struct {
	// Name leads the names of the fields. It is empty for the group's own settings.
	Name string
	// Of picks the object. Where it finds none on one side, what differs is not known.
	Of Picker
	// Optional says that the object comes and goes only with a change in another section.
	Optional bool
	// Rows are tried in order. A field that none takes is passed over.
	Rows []Row
	// Defaults are the values of fields that are not written.
	Defaults []Default
	// Sets are lists whose order does not count. Whole are fields that are shown as one value.
	Sets, Whole Fields
	// Blocks says that a list of one map is a nested block, whose fields are named without an index.
	Blocks bool
	// Differs, if set, reports whether two unknown values surely differ.
	Differs func(Edit) bool
}

// Row gives the outcome of an edit of some fields, or of anything within them.
type Row struct {
	Fields Fields
	// When is nil for any edit.
	When    func(Edit) bool
	Outcome Outcome
}

// Picker finds a setting of a group. The zero Setting says that its object is out of sight.
type Picker func(*read.Group) tree.Setting

// In picks a setting of the object that has a role.
func In(role read.Role, path ...string) Picker {
	return func(g *read.Group) tree.Setting {
		if object := g.Definition[role]; object.Node != nil {
			return Lookup(object, path...)
		}
		return tree.Setting{}
	}
}

// Default is the value that a field has when it is not written.
type Default struct {
	Field   string
	Of      Picker
	derived bool
}

// Inherited is a default that another object of the group's definition gives.
func Inherited(field string, from Picker) Default { return Default{Field: field, Of: from} }

// Derived is a default that holds only while no other field gives the value.
func Derived(field string, from Picker) Default {
	return Default{Field: field, Of: from, derived: true}
}

// Fixed is a default that is always the same.
func Fixed[T int | bool | string | []string](field string, value T) Default {
	return Default{Field: field, Of: func(*read.Group) tree.Setting { return tree.Root(literal(value)) }}
}

// Modelled is a default that the reader has worked out.
func Modelled[T int | string](field string, of func(*read.Group) nodegroup.Value[T]) Default {
	return Derived(field, func(g *read.Group) tree.Setting {
		if value, ok := of(g).Get(); ok && of(g).IsDefaulted() {
			return tree.Root(literal(value))
		}
		return tree.Setting{}
	})
}

// Sizes are the defaults of the fields that hold a group's sizes.
func Sizes(minimum, desired, maximum string) []Default {
	return []Default{
		Modelled(minimum, func(g *read.Group) nodegroup.Value[int] { return g.MinSize }),
		Modelled(desired, func(g *read.Group) nodegroup.Value[int] { return g.DesiredSize }),
		Modelled(maximum, func(g *read.Group) nodegroup.Value[int] { return g.MaxSize }),
	}
}

// InstanceType is the default of a field that holds one instance type.
func InstanceType(field string) Default {
	return Modelled(field, func(g *read.Group) nodegroup.Value[string] {
		if types, _ := g.InstanceTypes.Get(); len(types) == 1 {
			return types[0]
		}
		return nodegroup.Value[string]{}
	})
}

func literal[T int | bool | string | []string](value T) *tree.Node {
	switch value := any(value).(type) {
	case int:
		return &tree.Node{Kind: tree.Number, Scalar: strconv.Itoa(value)}
	case bool:
		return &tree.Node{Kind: tree.Bool, Scalar: strconv.FormatBool(value)}
	case []string:
		list := &tree.Node{Kind: tree.List}
		for _, item := range value {
			list.Entries = append(list.Entries, tree.Entry{Value: &tree.Node{Kind: tree.String, Scalar: item}})
		}
		return list
	}
	return &tree.Node{Kind: tree.String, Scalar: fmt.Sprint(value)}
}

// Word returns a setting as a word of a command, or a Blank if it is not known.
func Word(s tree.Setting, what string) string {
	if s.Scalar() == "" {
		return Blank(what)
	}
	return s.Scalar()
}

// Count returns a size as a word of a command, or a Blank if it is not known.
func Count(size nodegroup.Value[int]) string {
	if number, ok := size.Get(); ok {
		return strconv.Itoa(number)
	}
	return Blank("nodes")
}

// File returns the file that holds a setting as a word of a command.
func File(at nodegroup.Range) string {
	if at.IsZero() {
		return Blank("file")
	}
	return at.File.Path
}

// Below reports whether one size is known to be less than another.
func Below(a, b nodegroup.Value[int]) bool {
	low, lowKnown := a.Get()
	high, highKnown := b.Get()
	return lowKnown && highKnown && low < high
}

// Fact makes an object of one field, for what a reader knows of a group beside its definition.
func Fact(key, value string, at nodegroup.Range) tree.Setting {
	node := &tree.Node{Kind: tree.String, Scalar: value, At: at}
	return tree.Root(&tree.Node{Kind: tree.Map, At: at, Entries: []tree.Entry{{Key: key, At: at, Value: node}}})
}
