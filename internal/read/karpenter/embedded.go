package karpenter

import (
	"strings"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
)

// Host is the Terraform root or Pulumi project whose code holds Karpenter objects.
type Host struct {
	Scope       string
	Environment nodegroup.Environment
	// Dir is the absolute folder whose manifests may hold a node class that the objects lack.
	Dir string
	// KubernetesVersion and Region are the cluster's, where the host knows them.
	KubernetesVersion, Region nodegroup.Value[string]
	// Editable says that fixes may rewrite the text of the objects.
	Editable bool
}

// IsObject reports whether a Kubernetes object is one that [ReadObjects] has a use for.
func IsObject(object tree.Setting) bool {
	group, _, _ := strings.Cut(object.Get("apiVersion").Scalar(), "/")
	return group == "karpenter.sh" || group == "karpenter.k8s.aws"
}

// ReadObjects reads the Kubernetes objects that another tool applies. Each is a
// whole manifest, of which any part may be unknown; those of other kinds are passed over.
func ReadObjects(in *read.Input, host Host, objects []tree.Setting) read.Result {
	return read.Result{}
}
