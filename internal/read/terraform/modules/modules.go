// Package modules knows the public modules that make node groups, release by
// release, so that a call of one can be read without downloading it.
package modules

import (
	"net/url"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/terraform/deployment"
	"github.com/nodefit/nodefit/internal/read/terraform/eval"
	"github.com/nodefit/nodefit/internal/tree"
)

// The Resource of the groups that each module makes.
const (
	Managed     = "eks-managed-node-group"
	SelfManaged = "self-managed-node-group"
	CloudPosse  = "cloudposse"
)

// The registry addresses of the modules that nodefit knows.
const (
	eksRoot          = "terraform-aws-modules/eks/aws"
	eksManaged       = eksRoot + "//modules/" + Managed
	eksSelfManaged   = eksRoot + "//modules/" + SelfManaged
	cloudPosseModule = "cloudposse/eks-node-group/aws"
	nullLabel        = "cloudposse/label/null"
	vpc              = "terraform-aws-modules/vpc/aws"
)

// source is where a remote module comes from.
type source struct {
	// module is the registry address, with any submodule after a double slash.
	module string
	// constraint is the version argument, or the git ref.
	constraint string
}

// sourceOf gives a registry, git or mirror address its public name.
func sourceOf(call *eval.Instance) source {
	address, query, _ := strings.Cut(call.Get("source").Scalar(), "?")
	parameters, _ := url.ParseQuery(query)
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = rest
	}
	address, submodule, _ := strings.Cut(strings.ToLower(address), "//")
	parts := strings.FieldsFunc(strings.TrimSuffix(address, ".git"), func(r rune) bool { return r == '/' || r == ':' })
	if at := slices.Index(parts, "github.com"); at >= 0 && len(parts) > at+3 {
		parts, submodule = parts[:at+3], strings.Join(parts[at+3:], "/")
	}

	var module string
	switch n := len(parts); {
	case n >= 2 && strings.HasPrefix(parts[n-1], "terraform-aws-"):
		module = parts[n-2] + "/" + strings.TrimSuffix(strings.TrimPrefix(parts[n-1], "terraform-aws-"), ".git") + "/aws"
	case n >= 3:
		module = strings.Join(parts[n-3:], "/")
	}
	if submodule = strings.Trim(submodule, "/."); submodule != "" {
		module += "//" + submodule
	}
	if version := call.Get("version"); !version.IsUnset() {
		return source{module, version.Scalar()}
	}
	return source{module, parameters.Get("ref")}
}

// AddCluster records the cluster of a call, if it makes one.
func AddCluster(d *deployment.Deployment, call *eval.Instance) {
	if from := sourceOf(call); from.module == eksRoot {
		newEKSCall(d, call, from).addCluster()
	}
}

// Read adds the groups of a call of a remote module to the deployment.
func Read(d *deployment.Deployment, call *eval.Instance) {
	switch from := sourceOf(call); from.module {
	case eksRoot:
		newEKSCall(d, call, from).readRoot()
	case eksManaged, eksSelfManaged:
		newEKSCall(d, call, from).readSubmodule()
	case cloudPosseModule:
		readCloudPosse(d, call, from)
	default:
		noteUnknown(d, call)
	}
}

// groupInputs are the names under which modules take maps of groups.
var groupInputs = []string{"eks_managed_node_groups", "self_managed_node_groups", "managed_node_groups", "node_groups", "worker_groups"}

// TakesGroups reports whether a call passes a map of groups.
func TakesGroups(call *eval.Block) bool { return slices.ContainsFunc(groupInputs, call.Has) }

// MayMatter reports, without evaluating it, whether a call may make a cluster or groups.
func MayMatter(call *eval.Block) bool {
	address := call.Constant("source")
	return address == "" || strings.Contains(strings.ToLower(address), "eks") || TakesGroups(call)
}

// noteUnknown lists the groups that are passed to a module whose defaults nodefit does not know.
func noteUnknown(d *deployment.Deployment, call *eval.Instance) {
	for _, name := range groupInputs {
		if groups := call.Get(name); !isEmpty(groups) {
			d.Unseen(groups.Head(), "nodefit does not know the module that is given "+name+"; "+lintPlan)
		}
	}
}

const lintPlan = "lint a plan from 'terraform show -json'"

// Output tells the outputs of a remote module that only pass on its inputs. It is nil for others.
func Output(d *deployment.Deployment, call *eval.Instance, name string) *tree.Node {
	var input tree.Setting
	switch from := sourceOf(call); {
	case from.module == vpc:
		return d.VPCSubnets(call, name)
	case from.module == nullLabel:
		return labelOutput(call, name)
	case from.module != eksRoot:
	case name == "cluster_name", name == "cluster_id":
		input = firstWritten(call, "cluster_name", "name")
	case name == "cluster_version":
		input = firstWritten(call, "cluster_version", "kubernetes_version")
	}
	if !input.IsSet() {
		return nil
	}
	return input.Node
}

// labelOutput follows the switch that every Cloud Posse module takes from its context.
func labelOutput(call *eval.Instance, name string) *tree.Node {
	enabled := call.Get("enabled")
	if enabled.IsUnset() {
		enabled = call.Get("context").Get("enabled")
	}
	node := enabled.Node
	if enabled.IsUnset() {
		node = &tree.Node{Kind: tree.Bool, Scalar: "true", At: call.Block.Head}
	}
	switch name {
	case "enabled":
		return node
	case "context":
		ref := call.Address + ".context"
		return &tree.Node{Kind: tree.Map, Open: true, At: call.Block.Head, Ref: ref, Why: ref + eval.AfterApply, Entries: []tree.Entry{{Key: "enabled", Value: node}}}
	}
	return nil
}

// firstWritten returns the first of the inputs that a call sets, or else the last.
func firstWritten(call *eval.Instance, names ...string) (input tree.Setting) {
	for _, name := range names {
		if input = call.Get(name); !input.IsUnset() {
			break
		}
	}
	return input
}

// describe records in a group which release of which module makes it.
func describe(g *read.Group, call *eval.Instance, r release) {
	g.Definition[read.Meta], g.Release = call.Pick("source", "version"), strings.TrimPrefix(r.String(), "v")
}
