package userdata

import (
	"strings"

	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/nodegroup"
)

// Analyze adds to a group what its boot sequence tells: the Node facts, the
// labels and taints given to kubelet, and problems with the user data. Node
// facts that the reader has set, such as Runtime and MaxPods, are its start.
func Analyze(_ *nodegroup.Group, _ Boot) {}

// JoinsEKS reports whether raw user data evidently belongs to an EKS node.
func JoinsEKS(raw tree.Text) bool { return strings.Contains(raw.String(), "/etc/eks/bootstrap.sh") }
