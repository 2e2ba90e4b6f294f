package pulumi

import (
	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/karpenter"
	"github.com/nodefit/nodefit/internal/read/pulumi/eks"
	"github.com/nodefit/nodefit/internal/read/pulumi/state"
	"github.com/nodefit/nodefit/nodegroup"
)

// readState reads a preview or a stack export.
func (r *run) readState(path string) (result read.Result) {
	var stack state.Stack
	file, err := r.Files.Read(path)
	if err == nil {
		stack, err = state.Read(file, wants)
	}
	if err != nil {
		result.Fail(r.Files.Display(path), err)
		return result
	}

	result = r.readResources(eks.Stack{Resources: stack.Resources, Region: stack.Region}, karpenter.Host{Scope: file.Path})
	result.Files = append(result.Files, stack.File)
	if stack.Partial {
		result.Gaps = append(result.Gaps, nodegroup.Gap{
			At: stack.File.Range(0, 1), Field: "groups",
			Reason: "the preview leaves out resources that do not change; add --show-sames, or lint the output of 'pulumi stack export'",
		})
	}
	return result
}
