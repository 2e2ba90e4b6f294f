package nodegroup

import "slices"

// Origin says where a value stands and how the user spelled it.
type Origin struct {
	// Name is the setting in the user's spelling, such as "disk_size". An unset
	// value has one too, so that help can say what to write.
	Name string
	// At is the setting to change, inside the group's own definition. For an
	// unset value it is the head of the block that would hold it.
	At Range
	// Literal is where the value itself is written, which may be a variable's
	// default in another file.
	Literal Range
	// Why is a clause that explains an unknown value and how to supply it, or
	// names the source of a default.
	Why string
}

// Because returns the origin with another Why.
func (o Origin) Because(why string) Origin {
	o.Why = why
	return o
}

type state uint8

const (
	unset state = iota
	defaulted
	known
	unknown      // set, to something that the files do not tell
	unknownOrNil // unknown, and perhaps not set at all
)

// Value is a setting that is unset, defaulted, known or unknown. The zero Value is unset.
//
// Presence is a fact of its own: a disk size from a required variable is
// unknown, yet surely set.
type Value[T any] struct {
	Origin
	value T
	state state
}

// Flag is a setting of which only the presence matters. A known Flag holds true.
type Flag = Value[bool]

// List is a list whose items each have their own state. An item that is unknown
// and not surely set stands for any number of further items.
type List[T any] = Value[[]Value[T]]

// Unset returns a value that the user did not write.
func Unset[T any](origin Origin) Value[T] { return Value[T]{Origin: origin} }

// Known returns a value that the user wrote.
func Known[T any](value T, origin Origin) Value[T] {
	return Value[T]{Origin: origin, value: value, state: known}
}

// Defaulted returns a value that a tool or the cloud fills in.
func Defaulted[T any](value T, origin Origin) Value[T] {
	return Value[T]{Origin: origin, value: value, state: defaulted}
}

// Unknown returns a value that is surely set, to something that the files do not tell.
func Unknown[T any](origin Origin) Value[T] { return Value[T]{Origin: origin, state: unknown} }

// Maybe returns an unknown value that may also be null or absent.
func Maybe[T any](origin Origin) Value[T] { return Value[T]{Origin: origin, state: unknownOrNil} }

// Get returns the value if it is known or defaulted.
func (v Value[T]) Get() (T, bool) { return v.value, v.state == known || v.state == defaulted }

// IsSet reports whether the user surely wrote the value, known or not.
func (v Value[T]) IsSet() bool { return v.state == known || v.state == unknown }

// IsUnset reports whether the user surely did not write the value. It may have a default.
func (v Value[T]) IsUnset() bool { return v.state == unset || v.state == defaulted }

// IsDefaulted reports whether the value is a default.
func (v Value[T]) IsDefaulted() bool { return v.state == defaulted }

// IsUnknown reports whether the files do not tell the value.
func (v Value[T]) IsUnknown() bool { return v.state == unknown || v.state == unknownOrNil }

// Or gives an unset value a default, and says whose it is. Unknown never takes a default.
func (v Value[T]) Or(fallback T, why string) Value[T] {
	if v.state != unset {
		return v
	}
	return Defaulted(fallback, v.Because(why))
}

// Else returns v, or other where v is unset.
func (v Value[T]) Else(other Value[T]) Value[T] {
	switch {
	case v.state == unset && other.state != unset:
		return other
	case v.state == unknownOrNil && other.IsSet():
		v.state = unknown
	}
	return v
}

// Convert derives a value from another, keeping its state and origin.
func Convert[From, To any](v Value[From], convert func(From) To) Value[To] {
	result := Value[To]{Origin: v.Origin, state: v.state}
	if value, ok := v.Get(); ok {
		result.value = convert(value)
	}
	return result
}

// Is reports whether v is known or defaulted to be want.
func Is[T comparable](v Value[T], want T) bool {
	value, ok := v.Get()
	return ok && value == want
}

// One returns the list that holds just v, in v's state.
func One[T any](v Value[T]) List[T] {
	return Convert(v, func(T) []Value[T] { return []Value[T]{v} })
}

// Items returns the items of a list that are known or defaulted, and whether they are all of it.
func Items[T any](list List[T]) (items []Value[T], complete bool) {
	all, _ := list.Get()
	if !slices.ContainsFunc(all, Value[T].IsUnknown) {
		return all, !list.IsUnknown()
	}
	return slices.DeleteFunc(slices.Clone(all), Value[T].IsUnknown), false
}

// Append returns the list with more items. What was unknown of it stays unknown.
func Append[T any](list List[T], more ...Value[T]) List[T] {
	if len(more) == 0 {
		return list
	}
	switch {
	case list.state == unset:
		return Known(slices.Clone(more), more[0].Origin)
	case list.IsUnknown():
		return Known(append([]Value[T]{Maybe[T](list.Origin)}, more...), list.Origin)
	}
	return Known(slices.Concat(list.value, more), list.Origin)
}
