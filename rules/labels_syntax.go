package rules

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/nodefit/nodefit/nodegroup"
)

// Kubernetes' syntax for labels.
const labelWord = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`

var (
	labelKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?` + labelWord + `$`)
	})
	labelValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(` + labelWord + `)?$`) })
)

// checkLabelSyntax is the part of invalid-field-value that is the same for every tool.
func checkLabelSyntax(p *Pass) {
	const help = `use up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end`
	report := func(origin nodegroup.Origin, message, help string) {
		p.Report(nodegroup.Problem{Origin: origin, Message: message, Remedy: nodegroup.Remedy{Help: help}})
	}
	items, _ := nodegroup.Items(p.Group.Labels)
	for _, item := range items {
		label, _ := item.Get()
		key, keyKnown := label.Key.Get()
		value, valueKnown := label.Value.Get()
		switch {
		case !keyKnown || mayBeFilledIn(key):
		case !labelKey().MatchString(key):
			report(label.Key.Origin, fmt.Sprintf("Kubernetes will refuse the label key %q", key), help+", after at most one prefix such as example.com/")
		case !valueKnown || mayBeFilledIn(value):
		case value == "" && label.Via == nodegroup.ViaEKS:
			report(label.Value.Origin, fmt.Sprintf("EKS will refuse the label %s, whose value is empty", key), `give it a value, such as "true"`)
		case !labelValue().MatchString(value):
			report(label.Value.Origin, fmt.Sprintf("Kubernetes will refuse the value %q of the label %s", value, key), help)
		}
	}
}

// mayBeFilledIn reports whether text has the marks of a template that nodefit did not see rendered.
func mayBeFilledIn(text string) bool { return strings.ContainsAny(text, "${<%") }
