package rules_test

import (
	"strings"
	"testing"

	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/rules"
	"github.com/nodefit/nodefit/selector/catalog"
	"github.com/nodefit/nodefit/selector/image"
)

// setting changes one thing about a group.
type setting func(*nodegroup.Group)

var somewhere = nodegroup.Origin{At: nodegroup.Range{File: &nodegroup.File{Path: "group", Text: "text"}, End: 1}}

func known[T any](value T) nodegroup.Value[T] { return nodegroup.Known(value, somewhere) }

func listOf[T any](values ...T) nodegroup.List[T] {
	items := make([]nodegroup.Value[T], len(values))
	for i, value := range values {
		items[i] = known(value)
	}
	return known(items)
}

func types(names ...string) setting {
	return func(g *nodegroup.Group) { g.InstanceTypes = listOf(names...) }
}

func amiType(name string) setting {
	return func(g *nodegroup.Group) {
		g.AMIType = known(name)
		if img, ok := image.ByAMIType(name); ok {
			g.Image = known(img)
		}
	}
}

func version(v string) setting { return func(g *nodegroup.Group) { g.KubernetesVersion = known(v) } }

func nic(card, device int, kind nodegroup.InterfaceType) setting {
	return func(g *nodegroup.Group) {
		g.Interfaces = nodegroup.Append(g.Interfaces, known(nodegroup.Interface{Card: known(card), Device: known(device), Type: known(kind)}))
	}
}

func volume(device string, size int) setting {
	return func(g *nodegroup.Group) {
		g.Volumes = nodegroup.Append(g.Volumes, known(nodegroup.Volume{Device: known(device), Size: known(size)}))
	}
}

func unsizedVolume(device string) setting {
	return func(g *nodegroup.Group) {
		g.Volumes = nodegroup.Append(g.Volumes, known(nodegroup.Volume{Device: known(device)}))
	}
}

func label(key string, via nodegroup.Channel) setting {
	return func(g *nodegroup.Group) { g.Labels = listOf(nodegroup.Label{Key: known(key), Via: via}) }
}

func guestGPUs(model string, count int) setting {
	return func(g *nodegroup.Group) {
		g.Accelerators = listOf(nodegroup.Accelerator{Type: known(model), Count: known(count)})
	}
}

func pool(g *nodegroup.Group) { g.Kind = nodegroup.Pool }
func gce(g *nodegroup.Group)  { g.Kind, g.Cloud = nodegroup.SelfManaged, catalog.GCE }

func hiddenImage(g *nodegroup.Group) { g.Image = nodegroup.Unknown[image.Image](somewhere) }

func hiddenInterfaces(g *nodegroup.Group) {
	g.Interfaces = nodegroup.Append(g.Interfaces, nodegroup.Maybe[nodegroup.Interface](somewhere))
}

func TestBuiltinRules(t *testing.T) {
	const (
		efa, efaOnly, ena = nodegroup.EFA, nodegroup.EFAOnly, nodegroup.ENA

		al2023, windows = "AL2023_x86_64_STANDARD", "WINDOWS_CORE_2022_x86_64"
	)
	type with = []setting
	// want is "" for silence, or the severity and a part of the message or help.
	tests := []struct {
		rule, want string
		group      with
	}{
		{"windows-gpu-instance", "warning: g6f.large", with{amiType(windows), types("m5.large", "g6f.large")}},
		{"windows-gpu-instance", "error: Neuron", with{amiType(windows), types("trn1.2xlarge")}},
		{"windows-gpu-instance", "", with{pool, amiType(windows), types("m5.large", "g5.xlarge")}},
		{"gpu-needs-accelerated-ami", "warning: no driver", with{amiType(al2023), types("inf2.xlarge")}},
		{"gpu-needs-accelerated-ami", "", with{amiType("BOTTLEROCKET_x86_64"), types("inf2.xlarge")}},
		{"gpu-needs-accelerated-ami", "", with{hiddenImage, types("g5.xlarge")}},
		{"accelerator-ami-mismatch", "warning: built for Neuron", with{amiType("AL2023_x86_64_NEURON"), types("g5.xlarge")}},
		{"accelerator-ami-mismatch", "error: never join", with{amiType("BOTTLEROCKET_x86_64_NVIDIA"), types("m5.large")}},
		{"accelerator-ami-mismatch", "", with{amiType("AL2_x86_64_GPU"), types("inf1.xlarge")}},
		{"ami-arch-mismatch", "error: will not boot on m7g.large", with{amiType(al2023), types("m7g.large")}},
		{"ami-arch-mismatch", "error: Windows has no other", with{amiType(windows), types("m7g.large")}},
		{"ami-arch-mismatch", "", with{pool, amiType(al2023), types("m7g.large", "m7i.large")}},
		{"ami-unsupported-version", "error: ends at 1.32", with{amiType("AL2_x86_64"), version("1.33")}},
		{"ami-unsupported-version", "error: begins at 1.35", with{amiType("WINDOWS_CORE_2025_x86_64"), version("1.34")}},
		{"ami-unsupported-version", "", with{amiType("AL2_x86_64"), version("1.32")}},
		{"unknown-ami-type", "error: AL2023_x86_64_NVIDIA", with{amiType("AL2023_x86_64_GPU")}},
		{"unknown-ami-type", "error: AL2023_ARM_64_STANDARD", with{amiType("AL2023_ARM64_STANDARD")}},
		{"unknown-ami-type", "note: goes unchecked", with{amiType("AL2027_x86_64_STANDARD")}},
		{"unknown-instance-type", `error: did you mean "m5.xlarge"`, with{types("m5.xlrage")}},
		{"unknown-instance-type", "error: m5 comes in large", with{types("m5.medium")}},
		{"unknown-instance-type", `error: did you mean "m5.large"`, with{types("db.m5.large")}},
		{"unknown-instance-type", "note: not in the catalog", with{types("m10i.large")}},
		{"unknown-instance-type", "error: custom machine type", with{gce, types("n2-custom-3-4096")}},
		{"unknown-instance-type", "", with{gce, types("n2-custom-4-8192")}},
		{"machine-type-wrong-cloud", "error: this group is on AWS", with{types("n2-standard-4")}},
		{"machine-type-wrong-cloud", "error: this group is on GCE", with{gce, types("m5.large")}},
		{"instance-type-unsupported", "error: a1.large", with{amiType("AL2023_ARM_64_STANDARD"), types("a1.large")}},
		{"instance-type-unsupported", "", with{amiType("AL2_ARM_64"), types("a1.large")}},
		{"mixed-architectures", "error: m6g.large is arm64", with{types("m5.large", "m6g.large", "m6i.large")}},
		{"mixed-architectures", "", with{pool, types("m5.large", "m6g.large")}},
		{"mixed-accelerators", "warning: left to chance", with{types("m5.xlarge", "g5.xlarge")}},
		{"mixed-instance-shapes", "note: vCPUs", with{types("m5.large", "m5.2xlarge")}},
		{"mixed-instance-shapes", "", with{types("c4.xlarge", "c5n.xlarge")}},
		{"network-card-index", "error: 2 EFAs are on network card 0", with{types("p4d.24xlarge"), nic(0, 0, efa), nic(0, 1, efa)}},
		{"network-card-index", "error: has 4 network cards", with{types("p4d.24xlarge"), nic(0, 0, efa), nic(4, 1, efa)}},
		{"network-card-index", "error: refuse device 2", with{types("p5.48xlarge"), nic(0, 0, efa), nic(2, 2, efa)}},
		{"network-card-index", "error: takes no EFA", with{types("p6-b300.48xlarge"), nic(0, 0, efa)}},
		{"network-card-index", "error: two interfaces", with{types("m5.large"), nic(0, 0, ena), nic(0, 0, ena)}},
		{"network-card-index", "error: primary", with{types("m5.large"), nic(0, 1, ena)}},
		{"network-card-index", "", with{types("m5.large"), nic(0, 1, ena), hiddenInterfaces}},
		{"network-card-index", "", with{types("p5.48xlarge"), nic(0, 0, ena), nic(0, 1, efaOnly), nic(1, 0, efaOnly)}},
		{"efa-unsupported-instance", "error: use g5.8xlarge", with{types("g5.4xlarge"), nic(0, 0, efa)}},
		{"efa-too-many-interfaces", "error: only 1", with{types("c5n.18xlarge"), nic(0, 0, efa), nic(0, 1, efa)}},
		{"root-device-name", "warning: read-only OS volume", with{amiType("BOTTLEROCKET_x86_64"), volume("/dev/xvda", 100)}},
		{"root-device-name", "warning: second disk", with{amiType(al2023), volume("/dev/sda1", 100)}},
		{"root-device-name", "", with{amiType("BOTTLEROCKET_x86_64"), volume("/dev/xvda", 4)}},
		{"root-device-name", "", with{amiType(al2023), volume("/dev/xvda", 50), volume("/dev/xvdb", 100)}},
		{"root-device-name", "", with{amiType(al2023), unsizedVolume("/dev/xvda"), volume("/dev/xvdb", 100)}},
		{"root-device-name", "", with{amiType(al2023), volume("/dev/xvdb", 100), func(g *nodegroup.Group) { g.Node.MayMountDisks = true }}},
		{"root-device-name", "", with{hiddenImage, volume("/dev/sda1", 100)}},
		{"restricted-node-label", "error: kubelet may not", with{label("node-role.kubernetes.io/gpu", nodegroup.ViaKubelet)}},
		{"restricted-node-label", "error: reserved", with{label("eks.amazonaws.com/role", nodegroup.ViaEKS)}},
		{"restricted-node-label", "", with{label("eks.amazonaws.com/role", nodegroup.ViaKubelet)}},
		{"restricted-node-label", "", with{label("node-role.kubernetes.io/gpu", nodegroup.ViaController)}},
		{"restricted-node-label", "", with{label("node-role.kubernetes.io/gpu", nodegroup.ViaKubelet), version("1.15")}},
		{"invalid-field-value", "error: label key", with{label("a/b/c", nodegroup.ViaController)}},
		{"invalid-field-value", "", with{label("${team}", nodegroup.ViaKubelet)}},
		{"accelerator-unsupported-machine", "error: or any GPU", with{gce, types("n2-standard-4"), guestGPUs("nvidia-tesla-t4", 1)}},
		{"accelerator-unsupported-machine", "error: cannot attach 3", with{gce, types("n1-standard-4"), guestGPUs("nvidia-tesla-t4", 3)}},
		{"accelerator-unsupported-machine", "", with{gce, types("g2-standard-4"), guestGPUs("nvidia-l4", 1)}},
	}
	for _, test := range tests {
		t.Run(test.rule, func(t *testing.T) {
			group := &nodegroup.Group{Kind: nodegroup.Managed, Cloud: catalog.AWS, At: somewhere.At}
			for _, change := range test.group {
				change(group)
			}
			var got []string
			for _, f := range rules.Run(t.Context(), rules.Builtin(), catalog.Embedded(), rules.Subject{Groups: []*nodegroup.Group{group}}).Findings {
				if f.Rule == test.rule {
					got = append(got, string(f.Severity)+": "+f.Message+"; "+f.Help)
				}
			}
			severity, part, _ := strings.Cut(test.want, ": ")
			if text := strings.Join(got, "\n"); (text == "") != (test.want == "") || !strings.HasPrefix(text, severity) || !strings.Contains(text, part) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
