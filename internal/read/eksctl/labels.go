package eksctl

import (
	"fmt"
	"regexp"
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
	case g.managed && label.Kind() == tree.String && label.Scalar() == "":
		g.fault(ruleid.InvalidFieldValue, label, fmt.Sprintf("EKS refuses the label %s, whose value is empty", label.Name), `give it a value, such as "true"`)
	case label.Kind() == tree.String && !labelValue().MatchString(label.Scalar()):
		g.fault(ruleid.InvalidFieldValue, label, fmt.Sprintf("eksctl refuses the value %q of the label %s", label.Scalar(), label.Name), help)
	}
}
