package pulumi

import (
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/pulumi/expr"
)

func containsAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// mentionsGroups reports whether the modules of a program, taken together, may make a node group.
func mentionsGroups(texts ...string) bool {
	mention := func(words ...string) bool {
		return slices.ContainsFunc(texts, func(text string) bool { return containsAny(text, words...) })
	}
	makesCluster := func(text string) bool {
		return containsAny(text, "@pulumi/eks", "pulumi_eks") && strings.Contains(text, "Cluster")
	}
	return mention("@pulumi/eks", "pulumi_eks", "@pulumi/aws", "pulumi_aws") && (mention("NodeGroup", "eks.Cluster") ||
		slices.ContainsFunc(texts, makesCluster) || mention("autoscaling") && mention("kubernetes.io/cluster", "/etc/eks/", "node.eks.aws"))
}

// importsSDK tells a module on standard input from a manifest that speaks of Pulumi.
func importsSDK(text string) bool {
	return isPython(text) || containsAny(text, `from "@pulumi/`, `from '@pulumi/`, `require("@pulumi/`, `require('@pulumi/`)
}

func isPython(text string) bool { return containsAny(text, "import pulumi_", "from pulumi_") }

func isYAMLProgram(text string) bool {
	return strings.Contains(text, "resources:") && (read.HasField(text, "runtime", "yaml") || read.HasField(text, "name", "yaml"))
}

// groupCalls returns the calls in a module that look as if they make a node group.
func groupCalls(module *expr.Module) []*expr.Call {
	var calls []*expr.Call
	for _, call := range module.Calls {
		switch call.CalleeName() {
		case "ManagedNodeGroup", "NodeGroup", "NodeGroupV2", "createManagedNodeGroup", "createNodeGroup":
			calls = append(calls, call)
		case "Cluster":
			callee := call.Callee.Range().Text()
			if strings.Contains(callee, "eks") && !strings.Contains(callee, "aws") && containsAny(module.File.Text, "@pulumi/eks", "pulumi_eks") {
				calls = append(calls, call)
			}
		}
	}
	return calls
}
