package nodegroup

import (
	"slices"
	"testing"
)

func TestOnlyUnsetTakesADefault(t *testing.T) {
	tests := []struct {
		name                      string
		value                     Value[int]
		want                      int
		wantKnown, isSet, isUnset bool
	}{
		{"unset", Unset[int](Origin{}), 20, true, false, true},
		{"known", Known(100, Origin{}), 100, true, true, false},
		{"defaulted", Defaulted(80, Origin{}), 80, true, false, true},
		{"unknown", Unknown[int](Origin{}), 0, false, true, false},
		{"maybe", Maybe[int](Origin{}), 0, false, false, false},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			v := test.value.Or(20, "the default")
			if got, known := v.Get(); got != test.want || known != test.wantKnown {
				t.Errorf("Get() = %d, %t; want %d, %t", got, known, test.want, test.wantKnown)
			}
			if v.IsSet() != test.isSet || v.IsUnset() != test.isUnset {
				t.Errorf("set, unset = %t, %t; want %t, %t", v.IsSet(), v.IsUnset(), test.isSet, test.isUnset)
			}
		})
	}
}

func TestElse(t *testing.T) {
	fallback := Known(1, Origin{})
	if v := Unset[int](Origin{}).Else(fallback); !Is(v, 1) {
		t.Errorf("an unset value did not give way: %+v", v)
	}
	if v := Maybe[int](Origin{}).Else(fallback); !v.IsUnknown() || !v.IsSet() {
		t.Errorf("either way the value is set, and it is not known: %+v", v)
	}
}

func TestAppendKeepsAListIncomplete(t *testing.T) {
	items, complete := Items(Append(Unknown[[]Value[int]](Origin{}), Known(7, Origin{})))
	if len(items) != 1 || !Is(items[0], 7) || complete {
		t.Errorf("Items() = %+v, %t; want just 7, and incomplete", items, complete)
	}
}

func TestPositionsCountCodePoints(t *testing.T) {
	file := &File{Text: "a: é\nbé: c\n"}
	var got []Position
	for _, offset := range []int{0, 5, 6, 11, len(file.Text)} {
		got = append(got, file.Position(offset))
	}
	if want := []Position{{1, 1}, {1, 5}, {2, 1}, {2, 5}, {3, 1}}; !slices.Equal(got, want) {
		t.Errorf("positions = %v, want %v", got, want)
	}
	if line := file.Line(2).Text(); line != "bé: c" {
		t.Errorf("Line(2) = %q", line)
	}
}
