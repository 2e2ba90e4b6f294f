package userdata

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/internal/userdata/jq"
	"github.com/nodefit/nodefit/internal/userdata/shell"
	"github.com/nodefit/nodefit/internal/userdata/traced"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/image"
)

// Commands by which scripts that the user did not write call back into this package.
const (
	toolBootstrapCommand   = "nodefit:bootstrap-as-tool"
	takeOptionsCommand     = "nodefit:take-options"
	finishBootstrapCommand = "nodefit:finish-bootstrap"
)

const eksctlHelper = "/var/lib/cloud/scripts/eksctl/bootstrap.helper.sh"

// bootstrapModel stands in for bootstrap.sh. It is a script because managed
// groups, which cannot pass arguments, edit the real one with sed.
func (n *linux) bootstrapModel() string {
	return `#!/usr/bin/env bash
set -o pipefail
set -o nounset
set -o errexit
option() {
  case $1 in
    --use-max-pods)
      USE_MAX_PODS="$2" ;;
    --kubelet-extra-args)
      KUBELET_EXTRA_ARGS=$2
      ;;
    --enable-docker-bridge) ENABLE_DOCKER_BRIDGE=$2 ;;
    --docker-config-json) DOCKER_CONFIG_JSON=$2 ;;
    --containerd-config-file) CONTAINERD_CONFIG_FILE=$2 ;;
    --container-runtime) CONTAINER_RUNTIME=$2 ;;
    --ip-family) IP_FAMILY=$2 ;;
  esac
}
` + takeOptionsCommand + ` "$@"
set +u
set -u
DEFAULT_CONTAINER_RUNTIME=` + n.defaultRuntime() + `
CONTAINER_RUNTIME="${CONTAINER_RUNTIME:-$DEFAULT_CONTAINER_RUNTIME}"
USE_MAX_PODS="${USE_MAX_PODS:-true}"
KUBELET_EXTRA_ARGS="${KUBELET_EXTRA_ARGS:-}"
` + finishBootstrapCommand + "\n"
}

// defaultRuntime is spelled as bootstrap.sh wants it.
func (n *linux) defaultRuntime() string {
	switch {
	case n.minor >= firstWithoutDocker:
		return containerd
	case n.minor != 0 && (n.os == image.AL2 || n.os == image.Ubuntu && n.upTo(lastKnownUbuntu)):
		return "dockerd"
	}
	return tree.Hole
}

// toolRuntime is the runtime that the tool asks for, if it does.
func (n *linux) toolRuntime() traced.Text {
	runtime := n.group.Node.Runtime
	if name, ok := runtime.Get(); ok {
		return traced.Plain(strings.Replace(name, docker, "dockerd", 1))
	} else if runtime.IsUnknown() {
		return traced.Plain(tree.Hole)
	}
	return traced.Text{}
}

// enterBootstrap sees a call of bootstrap.sh, and reports whether there is no more to it.
func (n *linux) enterBootstrap(call shell.Call) bool {
	if _, present := n.Read(bootstrapScript); !present {
		if n.Certain() {
			n.misformat(call.At, "on AL2023 "+bootstrapScript+" only prints an error and exits, so it neither joins nor configures the node", helpNodeConfig)
		}
		return true
	}
	if n.call = call.At; !call.At.IsZero() && n.boot.Bootstrapper == ByEKS && n.os == image.AL2 && n.Certain() {
		n.reportSecondBootstrap(call.At, bootstrapScript)
	}
	return false
}

// bootstrapAsTool makes the call of bootstrap.sh that EKS or the tool adds.
func (n *linux) bootstrapAsTool() {
	words := []traced.Text{traced.Plain(bootstrapScript), traced.Plain("cluster")}
	if runtime := n.toolRuntime(); runtime.Len() > 0 {
		words = append(words, traced.Plain("--container-runtime"), runtime)
	}
	// A tool that gives the user a place in its own script leaves kubelet's flags to the user.
	inline := n.boot.Bootstrapper == ByTool && slices.ContainsFunc(n.boot.Steps, func(s Step) bool { return s.Form == Shell && !s.Alone })
	if extra := n.textsOf(kubeletArgs); len(extra) > 0 || !inline {
		words = append(words, traced.Plain("--kubelet-extra-args"), traced.Join(append(extra, traced.Plain("--v=2")), " "))
	}
	for _, arguments := range n.textsOf(bootstrapArgs) {
		words = append(words, n.Words(arguments)...)
	}

	n.mergeKubeletConfigs(false)
	n.Execute(words)
	if n.mergeKubeletConfigs(true) {
		n.restart(kubelet)
	}
}

func (n *linux) textsOf(l language) []traced.Text {
	var texts []traced.Text
	for _, p := range n.parts {
		if p.language == l {
			texts = append(texts, p.text)
		}
	}
	return texts
}

// mergeKubeletConfigs applies the maps that the tool merges before or after the bootstrap, and reports whether there are any.
func (n *linux) mergeKubeletConfigs(after bool) (merged bool) {
	for _, p := range n.parts {
		if p.language == kubeletConfig && p.step.After == after {
			n.Write(al2KubeletConfig, jq.Encode(jq.Merge(n.readJSON(al2KubeletConfig), p.document)))
			merged = true
		}
	}
	return merged
}

// sourceEksctlHelper sets the variables that eksctl offers to an overrideBootstrapCommand.
// The labels and taints in them are the group's, which its reader has stated.
func (n *linux) sourceEksctlHelper() {
	for _, name := range []string{"NODE_LABELS", "NODE_TAINTS"} {
		n.SetVar(name, traced.Plain(","))
	}
	n.SetVar("KUBELET_EXTRA_ARGS", traced.Plain("--node-labels=,"))
	n.SetVar("KUBELET_CONFIG", traced.Plain(al2KubeletConfig))
	n.SetVar("CONTAINER_RUNTIME", firstOf(n.toolRuntime(), traced.Plain(n.defaultRuntime())))
}

func (n *linux) variable(name string) traced.Text {
	value, _ := n.Var(name)
	return value
}

func (n *linux) takeOptions(args []traced.Text) {
	// The machine takes a variable that it has not seen for unknown, but here the environment is in sight.
	for _, name := range strings.Fields(`USE_MAX_PODS KUBELET_EXTRA_ARGS ENABLE_DOCKER_BRIDGE
		DOCKER_CONFIG_JSON CONTAINERD_CONFIG_FILE CONTAINER_RUNTIME IP_FAMILY`) {
		n.SetVar(name, n.variable(name))
	}
	// What arguments EKS passes, and so whether they replace these, is not documented.
	if inherited := n.variable("KUBELET_EXTRA_ARGS"); n.boot.Bootstrapper == ByEKS {
		(*host)(n).Misplaced(inherited)
	}
	named := false
	for i := 0; i < len(args); i++ {
		switch {
		case strings.HasPrefix(args[i].String(), "--") && !strings.Contains(args[i].String(), "=") && i+1 < len(args):
			n.Invoke("option", args[i], args[i+1])
			i++
		case !named:
			named = true
		case args[i].Hidden():
			n.doubt = n.doubt.Or(args[i].At())
			n.SetVar("KUBELET_EXTRA_ARGS", traced.Concat(n.variable("KUBELET_EXTRA_ARGS"), traced.Plain(" "), args[i]))
			n.SetVar("CONTAINER_RUNTIME", firstOf(n.variable("CONTAINER_RUNTIME"), args[i]))
		}
	}
}

func (n *linux) finishBootstrap() {
	if family := n.variable("IP_FAMILY"); family.String() == "ipv6" {
		n.group.PodNetwork = nodegroup.Known(nodegroup.IPv6, n.originAt(family.At()))
	}
	n.SetNote(noteJoined, traced.New(yes, n.call))
	if n.variable("USE_MAX_PODS").String() == "true" {
		n.editJSON(al2KubeletConfig, "del(.maxPods)")
	}

	runtime := n.variable("CONTAINER_RUNTIME")
	switch name := runtime.String(); {
	case name == containerd, !runtime.Known() && n.minor >= firstWithoutDocker:
		n.useContainerd()
	case !runtime.Known():
		n.Either(n.useDocker, n.useContainerd)
	case n.minor >= firstWithoutDocker && strings.HasPrefix(name, docker):
		// The script exits here, and the rule says why.
		n.SetNote(noteRuntime, traced.New(docker, runtime.At()))
		return
	case name == "dockerd":
		n.useDocker()
	default:
		if n.Certain() && !mayBeTemplate(runtime) {
			n.report(ruleid.InvalidFieldValue, nodegroup.Error, runtime.At(),
				fmt.Sprintf("bootstrap.sh exits on the container runtime %q, so no node will join", name), "write containerd, or dockerd before Kubernetes 1.24")
		}
		return
	}

	n.Write(kubeletUnit+".d/10-kubelet-args.conf", traced.Plain("[Service]\nEnvironment='KUBELET_ARGS=--v=2'\n"))
	if extra := n.variable("KUBELET_EXTRA_ARGS"); extra.Len() > 0 {
		n.Write(kubeletUnit+".d/30-kubelet-extra-args.conf",
			traced.Concat(traced.Plain("[Service]\nEnvironment='KUBELET_EXTRA_ARGS="), traced.Join(extra.Fields(`"'`), " "), traced.Plain("'\n")))
	}
	n.start(kubelet)
}

func (n *linux) useDocker() {
	n.SetNote(noteRuntime, traced.New(docker, n.variable("CONTAINER_RUNTIME").At()))
	if config := n.variable("DOCKER_CONFIG_JSON"); config.Len() > 0 {
		n.checkDaemonJSONReplaced(config)
		n.Write(dockerConfigFile, config)
	}
	n.restart(docker)
}

func (n *linux) useContainerd() {
	n.SetNote(noteRuntime, traced.New(containerd, n.variable("CONTAINER_RUNTIME").At()))
	driver := tree.Hole
	if n.os == image.AL2 {
		driver = n.containerdDriver()
	}
	if driver != cgroupfs {
		n.editJSON(al2KubeletConfig, `.cgroupDriver = "`+driver+`"`)
	}

	config, _ := n.Read(al2ContainerdConfig)
	if own := n.variable("CONTAINERD_CONFIG_FILE"); own.Len() > 0 {
		if content, ok := n.Read(n.Path(own)); ok {
			config = content
		} else {
			config = traced.Hole(own.At())
		}
	}
	n.noteLostOnContainerd(config)
	n.Write(containerdFile, config)
	unit, _ := n.Read(al2ContainerdUnit)
	n.Write(kubeletUnit, unit)
	n.restart(containerd)
}

// noteLostOnContainerd points out what bootstrap.sh passes over or overwrites. The node still works.
func (n *linux) noteLostOnContainerd(config traced.Text) {
	if n.os != image.AL2 || !n.Certain() {
		return
	}
	if json := n.variable("DOCKER_CONFIG_JSON"); json.Len() > 0 && json.Known() {
		n.report(ruleid.SettingIgnored, nodegroup.Note, json.At(), "bootstrap.sh ignores --docker-config-json under containerd", "remove it, and configure containerd instead")
	}
	if bridge := n.variable("ENABLE_DOCKER_BRIDGE"); bridge.String() == "true" {
		n.report(ruleid.SettingIgnored, nodegroup.Note, bridge.At(), "bootstrap.sh ignores --enable-docker-bridge under containerd", "remove it")
	}
	earlier, _ := n.Read(containerdFile)
	if at := earlier.At(); !at.IsZero() && config.Known() && earlier.String() != config.String() && n.Note(noteRunning(kubelet)).Len() == 0 {
		n.report(ruleid.SettingIgnored, nodegroup.Note, at, "bootstrap.sh overwrites "+containerdFile+" after this edit",
			"edit "+al2ContainerdConfig+", or pass a file as --containerd-config-file")
	}
}

func (n *linux) readJSON(name string) *tree.Node {
	content, _ := n.Read(name)
	if !n.Spend(parseWork * content.Len()) {
		content = traced.Hole(content.At())
	}
	return jq.Decode(content)
}

func (n *linux) editJSON(name, filter string) {
	n.Write(name, jq.Encode(jq.Apply(traced.Plain(filter), n.readJSON(name), nil)))
}
