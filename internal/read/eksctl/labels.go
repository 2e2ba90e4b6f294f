package eksctl

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
)

func (g *group) readLabels() {
	via := nodegroup.ViaKubelet
	if g.managed {
		via = nodegroup.ViaEKS
	}
	g.Labels = tree.ListOf(g.spec.Get("labels"), func(label tree.Setting) nodegroup.Value[nodegroup.Label] {
		g.checkLabel(label)
		return nodegroup.Known(nodegroup.Label{Key: label.Key(), Value: label.Str(), Via: via}, label.Origin())
	})
}

// Kubernetes' syntax for labels.
const labelWord = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`

var (
	labelKey = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([a-z0-9]([-a-z0-9.]*[a-z0-9])?/)?` + labelWord + `$`)
	})
	labelValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(` + labelWord + `)?$`) })
)

func (g *group) checkLabel(label tree.Setting) {
	const help = `use up to 63 letters, digits, "-", "_" and ".", with a letter or digit at each end`
	switch {
	case !label.Entry().KeyUnknown && !labelKey().MatchString(label.Name):
		g.fault(ruleid.InvalidFieldValue, label, fmt.Sprintf("eksctl refuses the label key %q", label.Name), help+", after at most one prefix such as example.com/")
	case label.Kind() == tree.String && !labelValue().MatchString(label.Scalar()):
		g.fault(ruleid.InvalidFieldValue, label, fmt.Sprintf("eksctl refuses the value %q of the label %s", label.Scalar(), label.Name), help)
	}
}

// readTaints gives managed taints kubelet's channel too: eksctl takes kubelet's
// spelling of the effects, and translates it for EKS.
func (g *group) readTaints() {
	taints := g.spec.Get("taints")
	if !g.managed {
		// These have a decoder of their own, which takes a map too, and keys in any case.
		want := shapes()[managedShape].fields["taints"]
		if taints.Kind() == tree.Map {
			want = shapes()[managedShape].fields["labels"]
		}
		taints = loader{report: g.Report, anyCase: true}.load(taints, want)
	}
	if taints.Kind() == tree.Map {
		g.Taints = tree.ListOf(taints, g.readShortTaint)
		return
	}
	g.Taints = tree.Objects(taints, func(taint tree.Setting) nodegroup.Taint {
		return nodegroup.Taint{
			Key: taint.Get("key").Str(), Value: taint.Get("value").Str(), Effect: taint.Get("effect").Str(),
			Via: nodegroup.ViaKubelet,
		}
	})
}

// readShortTaint reads `key: "value:Effect"` or `key: Effect`.
func (g *group) readShortTaint(entry tree.Setting) nodegroup.Value[nodegroup.Taint] {
	written := entry.Str().Or("", "")
	value, effect, hasValue := strings.Cut(entry.Scalar(), ":")
	if !hasValue {
		value, effect = "", value
	}
	if strings.Contains(effect, ":") {
		g.fault(ruleid.InvalidTaint, entry, "eksctl refuses the taint "+entry.Name+", which has more than one colon", `write "value:Effect"`)
		written = nodegroup.Unknown[string](written.Because("the taint is malformed; correct it first"))
	}
	return nodegroup.Known(nodegroup.Taint{
		Key:    entry.Key(),
		Value:  nodegroup.Convert(written, func(string) string { return value }),
		Effect: nodegroup.Convert(written, func(string) string { return effect }),
		Via:    nodegroup.ViaKubelet,
	}, entry.Origin())
}
