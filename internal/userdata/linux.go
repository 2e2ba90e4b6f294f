package userdata

import (
	"strings"

	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/internal/userdata/shell"
	"github.com/nodefit/nodefit/internal/userdata/traced"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/image"
)

// What the machine notes as the node boots. Each daemon's settings are noted when it starts.
const (
	noteJoined        = "joined"
	noteRuntime       = "runtime"
	noteKubeletFlags  = "kubelet flags"
	noteKubeletDriver = "kubelet driver"
	noteMaxPods       = "configured max pods"

	yes = "yes"
)

func noteDriver(daemon string) string  { return daemon + " driver" }
func noteRunning(daemon string) string { return daemon + " running" }

// linux is a node that runs cloud-init, and joins by bootstrap.sh or nodeadm.
type linux struct {
	*analysis
	*shell.Machine
	// doubt is the first place at which a cgroup driver may be set in a way that is not followed.
	doubt nodegroup.Range
	// call is the latest call of bootstrap.sh in the user data.
	call nodegroup.Range
	// specs are those of the NodeConfig documents that nodeadm has been given.
	specs []*tree.Node
	// late is what cloud-init runs after the last part.
	late []traced.Text
	// starting holds the user's own services that are being followed.
	starting map[string]bool
}

func (a *analysis) bootLinux() {
	n := &linux{analysis: a, starting: map[string]bool{}}
	n.Machine = shell.New((*host)(n))
	nodeadm := a.os == image.AL2023 || a.os == "" && a.has(nodeConfig)
	addsBootstrap := a.boot.Bootstrapper == ByEKS || a.boot.Bootstrapper == ByTool
	if len(a.parts) == 0 {
		if nodeadm || addsBootstrap {
			n.noteStockDaemons()
		}
		n.conclude(nodeadm)
		return
	}

	n.install()
	if nodeadm {
		n.configureFromUserData()
	}
	n.runEarlyParts()
	n.runScripts(addsBootstrap && !nodeadm)
	for _, commands := range n.late {
		n.Run(commands)
	}
	if nodeadm {
		n.finishNodeadm()
	}
	n.conclude(nodeadm)
}

// runEarlyParts follows cloud-init up to its last stage, in which the scripts run.
func (n *linux) runEarlyParts() {
	for _, p := range n.parts {
		if p.language == boothook {
			n.runScript(p.text)
		}
	}
	for _, p := range n.parts {
		if p.language == cloudConfig {
			n.applyCloudConfig(p)
		}
	}
	for _, name := range n.Glob("/var/lib/cloud/scripts/per-*/*") {
		n.Execute([]traced.Text{traced.Plain(name)})
	}
}

// runScripts follows the scripts in order, and between them the call of bootstrap.sh that EKS or the tool adds.
func (n *linux) runScripts(addsBootstrap bool) {
	var shared []traced.Text
	flush := func() {
		if len(shared) > 0 {
			n.Run(traced.Join(shared, "\n"))
		}
		shared = nil
	}
	runAll := func(after bool) {
		for _, p := range n.parts {
			switch {
			case p.language != script || p.step.After != after:
			case p.step.Form == Shell && !p.step.Alone && n.boot.Bootstrapper != ByEKS:
				shared = append(shared, p.text)
			default:
				flush()
				n.runScript(p.text)
			}
		}
	}
	runAll(false)
	if addsBootstrap {
		shared = append(shared, traced.Plain(toolBootstrapCommand))
	}
	runAll(true)
	flush()
	// The tool's own arguments count even if the commands before them cannot be followed.
	if addsBootstrap && n.unseen != nil && n.Note(noteJoined).Len() == 0 {
		n.bootstrapAsTool()
	}
}

func (n *linux) runScript(text traced.Text) {
	if shell.IsShell(text.String()) {
		n.Run(text)
	} else {
		n.loseSightAt(firstLine(text).At())
	}
}

func (n *linux) loseSightAt(at nodegroup.Range) { n.loseSight(n.originAt(at).Because(whyUnseen)) }

// conclude states on the group what is running once the user data is done.
func (n *linux) conclude(nodeadm bool) {
	joined := n.Note(noteJoined)
	if !joined.Known() {
		n.loseSightAt(joined.At())
	} else if joined.Len() == 0 {
		n.suspectDeferredBootstrap()
	}
	n.stateJoin(joined.String() == yes)

	// Under Docker a mismatch ends kubelet, which systemd then starts again from the files as they are by then.
	runtime := n.Note(noteRuntime)
	if runtime.String() == docker && n.Note(noteKubeletDriver).String() != n.Note(noteDriver(docker)).String() {
		n.restart(kubelet)
	}
	given := parseFlags(n.Note(noteKubeletFlags).Fields(""))
	n.takeRegistration(given)
	n.stateMaxPods(firstOf(given.written("--max-pods"), given.last("--max-pods")), n.Note(noteMaxPods))
	if asked := given.written("--container-runtime"); asked.String() == docker && n.minor >= firstWithoutDocker {
		runtime = asked
	}
	n.stateRuntime(runtime)
	n.stateDrivers(runtime, nodeadm)
}

// suspectDeferredBootstrap allows for a bootstrap that is left in a file, for cron or the like to run.
func (n *linux) suspectDeferredBootstrap() {
	for _, name := range n.Files() {
		content, _ := n.Read(name)
		if name != bootstrapScript && !strings.HasPrefix(name, "/var/log/") && mentionsBootstrap(content.String()) {
			n.loseSightAt(content.At())
		}
	}
}

func (n *linux) stateRuntime(runtime traced.Text) {
	found := n.valueOf(runtime)
	if n.unseen != nil && !found.IsSet() && n.os != image.AL2023 && n.minor < firstWithoutDocker {
		found = nodegroup.Maybe[string](*n.unseen)
	}
	n.group.Node.Runtime = overlay(n.group.Node.Runtime, found)
}

func (n *linux) stateDrivers(runtime traced.Text, nodeadm bool) {
	runtimeDriver := n.Note(noteDriver(runtime.String()))
	if !runtime.Known() {
		runtimeDriver = traced.Hole(traced.Concat(n.Note(noteDriver(docker)), n.Note(noteDriver(containerd))).At())
	}
	onRuntime, onKubelet := n.valueOf(runtimeDriver), n.valueOf(n.Note(noteKubeletDriver))
	switch {
	case n.unseen != nil:
		onRuntime = nodegroup.Unknown[string](*n.unseen)
		onKubelet = onRuntime
	case !n.doubt.IsZero():
		onRuntime = nodegroup.Unknown[string](n.originAt(n.doubt).Because("the user data may set it in a way that nodefit cannot follow"))
		onKubelet = onRuntime
	// An image's own drivers agree, so a difference that no line of the user's explains is a gap in the model.
	case onRuntime.IsDefaulted() && onKubelet.IsDefaulted() && runtimeDriver.String() != n.Note(noteKubeletDriver).String():
		onKubelet = nodegroup.Maybe[string](onKubelet.Because(whyComputed))
	}

	node := &n.group.Node
	if n.os != image.AL2 && runtime.String() != docker && !n.upTo(firstMayFollowRuntime-1) {
		node.KubeletFollowsRuntime = true
		if nodeadm && n.minor >= firstFollowingRuntime {
			onKubelet = onRuntime
		}
	}
	node.RuntimeCgroupDriver = overlay(node.RuntimeCgroupDriver, onRuntime)
	node.KubeletCgroupDriver = overlay(node.KubeletCgroupDriver, onKubelet)
}

// overlay keeps what the reader stated, unless the user data has something to say.
func overlay(stated, found nodegroup.Value[string]) nodegroup.Value[string] {
	if found.IsSet() {
		return found
	}
	return stated.Else(found)
}
