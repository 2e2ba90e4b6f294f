package impact

import (
	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/change"
	"github.com/nodefit/nodefit/internal/read/cloudformation"
	"github.com/nodefit/nodefit/internal/read/eksctl"
	"github.com/nodefit/nodefit/internal/read/karpenter"
	"github.com/nodefit/nodefit/internal/read/kops"
)

// tableFor returns the table of a pair's tool.
func tableFor(pair change.Pair) change.Table {
	switch pair.Latest().Tool {
	case "eksctl":
		return eksctl.Changes(pair)
	case "kops":
		return kops.Changes(pair)
	case "karpenter":
		return karpenter.Changes(pair, nil)
	}
	return cloudformation.Changes(pair)
}

// clusterIdentity returns the name by which the cluster or the cloud knows a
// group, whichever file holds it. It is "" where the tool keeps a state for each scope.
func clusterIdentity(g *read.Group) string {
	switch g.Tool {
	case "eksctl", "kops":
		return g.ID
	case "karpenter":
		return g.Name
	}
	return ""
}
