package modules

import (
	"fmt"
	"strings"

	"github.com/nodefit/nodefit/internal/read"
	"github.com/nodefit/nodefit/internal/read/eksapi"
	"github.com/nodefit/nodefit/internal/read/terraform/deployment"
	"github.com/nodefit/nodefit/internal/read/terraform/eval"
	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/internal/tree"
	"github.com/nodefit/nodefit/internal/userdata"
	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/selector/image"
)

// newestCloudPosse is the newest major version of cloudposse/eks-node-group that nodefit knows.
const newestCloudPosse = 3

// The inputs from which the module writes user data.
const (
	beforeJoining    = "before_cluster_joining_userdata"
	kubeletOptions   = "kubelet_additional_options"
	bootstrapOptions = "bootstrap_additional_options"
	afterJoining     = "after_cluster_joining_userdata"
	wholeUserData    = "userdata_override_base64"
)

// cloudPosse is a call of cloudposse/eks-node-group as it is being read.
type cloudPosse struct {
	*read.Group
	d       *deployment.Deployment
	inputs  tree.Setting
	release release
}

func readCloudPosse(d *deployment.Deployment, call *eval.Instance, from source) {
	inputs := call.Body()
	if isOff(inputs.Get("enabled").Bool()) {
		return
	}
	g := cloudPosse{d.NewGroup(call, CloudPosse, ""), d, inputs, allowed(from.constraint, newestCloudPosse)[0]}
	g.Definition[read.Self] = inputs
	describe(g.Group, call, g.release)
	d.Result.Groups = append(d.Result.Groups, g.Group)
	g.read(d.Cluster(inputs.Get("cluster_name")))
}

// optional reads an input that is a list of at most one.
func (g cloudPosse) optional(key string) tree.Setting { return orNone(g.inputs.Get(key).Block()) }

func (g cloudPosse) isFuture() bool { return g.release.major() > newestCloudPosse }

func (g cloudPosse) read(cluster *deployment.Cluster) {
	api, amiType := eksapi.Terraform, g.amiType()
	spec := eksapi.NodeGroup{
		Dialect:        api,
		AMIType:        amiType,
		ReleaseVersion: g.optional("ami_release_version").Str(),
		InstanceTypes:  orNone(g.inputs.Get("instance_types")).Strings(),
		CapacityType:   g.optional("capacity_type").Str(),
		MinSize:        g.inputs.Get("min_size").Int(),
		DesiredSize:    g.inputs.Get("desired_size").Int(),
		MaxSize:        g.inputs.Get("max_size").Int(),
		Labels:         eksapi.Labels(g.inputs.Get("kubernetes_labels")),
		Subnets:        g.inputs.Get("subnet_ids"),
		ClusterVersion: g.d.Version(g.optional("kubernetes_version")).Else(cluster.Version),
	}
	if taints := g.inputs.Get("kubernetes_taints"); taints.Kind() != tree.Map {
		spec.Taints = api.Taints(taints)
	}
	if id := g.optional("ami_image_id"); !id.IsUnset() {
		spec.AMIType, spec.ReleaseVersion = nodegroup.Unset[string](amiType.Origin), nodegroup.Value[string]{}
	}

	var own *deployment.Template
	reference := g.optional("launch_template_id")
	switch origin := reference.Origin(); {
	case reference.IsUnset():
		spec.Template = nodegroup.Known(g.template(), origin.Because("the module builds it"))
	case reference.IsSet():
		g.dropTemplateInputs()
		fallthrough
	default:
		spec.Template = nodegroup.Unknown[eksapi.Template](origin.Because("the launch template is not defined in these files"))
		if own = g.d.Template(deployment.LaunchTemplate, reference); own != nil {
			spec.Template = own.Contents
		}
	}
	g.Region, g.Zones = g.Region.Else(cluster.Region), g.d.Zones(spec.Subnets)
	spec.Apply(g.d.In, g.Group)
	cluster.Join(g.Group)
	if own != nil {
		g.d.Use(g.Group, own, tree.Setting{})
	} else if reference.IsUnset() {
		g.readUserData(nodegroup.Convert(stockImage(amiType), func(img image.Image) image.OS { return img.OS }))
	}
}

func (g cloudPosse) amiType() nodegroup.Value[string] {
	written := g.optional("ami_type").Str()
	if written.IsUnset() && g.isFuture() {
		return nodegroup.Maybe[string](written.Because(fmt.Sprintf("the module's %s is newer than nodefit knows (v%d)", g.release, newestCloudPosse)))
	}
	return written.Or("AL2_x86_64", "the module's default")
}

func (g cloudPosse) template() eksapi.Template {
	placement := g.optional("placement")
	t := eksapi.Template{
		Zone:           orNone(placement.Get("availability_zone")).Str(),
		PlacementGroup: placement.Get("group_name").Flag(),
		Volumes: tree.Objects(g.inputs.Get("block_device_map"), func(device tree.Setting) nodegroup.Volume {
			return nodegroup.Volume{Device: device.Key(), Size: device.Get("ebs", "volume_size").Int()}
		}).Else(tree.Objects(g.inputs.Get("block_device_mappings"), func(device tree.Setting) nodegroup.Volume {
			return nodegroup.Volume{Device: device.Get("device_name").Str(), Size: device.Get("volume_size").Int()}
		})),
	}
	if whole := g.optional(wholeUserData); !whole.IsUnset() {
		t.UserData = whole.Text()
	}
	g.d.SetImage(&t, g.optional("ami_image_id"))
	return t
}

func (g cloudPosse) report(rule string, s tree.Setting, message, help string) {
	if asksForSomething(s) && !g.isFuture() {
		g.Report(nodegroup.Problem{Rule: rule, Origin: s.Origin(), Message: message, Remedy: nodegroup.Remedy{Help: help}})
	}
}

func (g cloudPosse) dropTemplateInputs() {
	for _, key := range []string{
		"block_device_map", "block_device_mappings", "ec2_ssh_key_name", "placement", "associated_security_group_ids",
		beforeJoining, kubeletOptions, bootstrapOptions, afterJoining, wholeUserData,
	} {
		g.report(ruleid.SettingIgnored, g.inputs.Get(key),
			"the module drops "+key+" because the group brings its own launch template", "move it into that template, or remove launch_template_id")
	}
}

// readUserData follows the module's userdata.tf.
func (g cloudPosse) readUserData(platform nodegroup.Value[image.OS]) {
	os, known := platform.Get()
	if known && g.ImageID.IsSet() && g.OS.IsUnknown() {
		g.OS = platform
	}
	if !g.optional(wholeUserData).IsUnset() {
		for _, key := range []string{beforeJoining, kubeletOptions, bootstrapOptions, afterJoining} {
			if g.optional(wholeUserData).IsSet() {
				g.report(ruleid.SettingIgnored, g.inputs.Get(key), "the module drops "+key+" beside "+wholeUserData, "remove one of them")
			}
		}
		return
	}

	script, help := userdata.Shell, "pass "+bootstrapOptions+", so that the module calls the bootstrap, or join the node in "+wholeUserData
	switch os {
	case image.Windows:
		script = userdata.PowerShell
	case image.AL2023, image.Bottlerocket:
		help = "join the node in " + wholeUserData + ": the module writes no cluster details for " + string(os)
	}
	g.Advise(ruleid.CustomAMINoBootstrap, nodegroup.Remedy{Help: help})
	for _, input := range []struct {
		key  string
		form userdata.Form
	}{{beforeJoining, script}, {kubeletOptions, userdata.KubeletArgs}, {bootstrapOptions, userdata.BootstrapArgs}, {afterJoining, script}} {
		s := g.inputs.Get(input.key)
		callsBootstrap := input.key != beforeJoining && (os == image.AL2 || os == image.Windows)
		switch {
		case isEmpty(s):
			continue
		case !known || g.isFuture() || !presence(s).IsSet():
			g.Boot.Bootstrapper = userdata.Undecided
			g.Boot.Steps = append(g.Boot.Steps, userdata.Step{Form: userdata.Wrapped, Text: nodegroup.Maybe[tree.Text](s.Origin())})
			continue
		case os == image.Bottlerocket, os == image.AL2023 && input.key != beforeJoining && input.key != kubeletOptions:
			if g.release.since(3) {
				g.report(ruleid.SettingRefused, s, fmt.Sprintf("the module refuses %s on %s", input.key, os), "remove it, or pass all of the user data in "+wholeUserData)
			}
			continue
		case callsBootstrap:
			g.Boot.Bootstrapper = userdata.ByTool
		}
		g.Boot.Steps = append(g.Boot.Steps, userdata.Step{Form: input.form, After: input.key == afterJoining, Text: joined(s, strings.HasSuffix(input.key, "_options"))})
	}
}

// joined returns the strings of a list as one text: of words, or else of lines.
func joined(list tree.Setting, words bool) nodegroup.Value[tree.Text] {
	if list.Kind() != tree.List {
		return list.Text()
	}
	separator := "\n"
	if words {
		separator = " "
	}
	var all tree.Text
	for item := range list.Entries() {
		text, ok := item.Text().Get()
		if !ok || list.Node.Open {
			return nodegroup.Unknown[tree.Text](item.Origin())
		}
		all.Spans = append(append(all.Spans, text.Spans...), tree.Span{Value: separator, At: item.At})
	}
	return nodegroup.Known(all, list.Origin())
}
