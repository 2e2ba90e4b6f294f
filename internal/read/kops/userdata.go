package kops

import (
	"fmt"
	"strings"

	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
)

const (
	typeScript      = "text/x-shellscript"
	typeCloudConfig = "text/cloud-config"
)

// readUserData reads additionalUserData: further MIME parts beside the script with which kOps joins the node.
func (g *group) readUserData() {
	parts := g.spec.Get("additionalUserData")
	g.Node.Bootstrapped = nodegroup.Defaulted(true, parts.Origin().Because("kOps's nodeup joins the node"))
	for part := range parts.Entries() {
		g.checkPartType(part.Get("type"), part.Get("content"))
	}
}

// checkPartType compares a part with its declared type, which is all that cloud-init goes by.
func (g *group) checkPartType(declared, content tree.Setting) {
	text := content.Scalar()
	problem := nodegroup.Problem{Rule: ruleid.UserDataFormat, Origin: declared.Origin()}
	switch start := strings.TrimSpace(text); {
	case start == "" || strings.HasPrefix(start, "$") || strings.HasPrefix(start, "{{") || strings.HasPrefix(start, "## template:"):
		return
	case declared.Scalar() == typeScript && strings.HasPrefix(start, "#cloud-config"):
		problem.Message = fmt.Sprintf("the content is cloud-config and its type is %s, so cloud-init will fail to run it", typeScript)
		problem.Help = "set type to " + typeCloudConfig
	case declared.Scalar() == typeScript && !strings.HasPrefix(start, "#!"):
		problem.Origin.At, problem.Origin.Literal = content.Head(), nodegroup.Range{}
		problem.Message, problem.Help = "the script does not start with #!, so cloud-init will fail to run it", "make #!/bin/sh its first line"
	case declared.Scalar() == typeCloudConfig && strings.HasPrefix(start, "#!"):
		problem.Message = fmt.Sprintf("the content is a script and its type is %s, so cloud-init will not run it", typeCloudConfig)
		problem.Help = "set type to " + typeScript
	default:
		return
	}
	g.Report(problem)
}
