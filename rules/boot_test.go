package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/nodefit/nodefit/nodegroup"
	"github.com/nodefit/nodefit/rules"
	"github.com/nodefit/nodefit/selector/catalog"
)

func maxPods(limit int, network nodegroup.PodNetwork, names ...string) *nodegroup.Group {
	g := &nodegroup.Group{Cloud: catalog.AWS, InstanceTypes: listOf(names...), Node: nodegroup.Node{MaxPods: known(limit)}}
	if network != "" {
		g.PodNetwork = known(network)
	}
	return g
}

func drivers(onKubelet, onRuntime nodegroup.Value[string], follows bool) *nodegroup.Group {
	return &nodegroup.Group{
		KubernetesVersion: nodegroup.Unknown[string](somewhere),
		Node:              nodegroup.Node{KubeletCgroupDriver: onKubelet, RuntimeCgroupDriver: onRuntime, KubeletFollowsRuntime: follows},
	}
}

func TestBootRules(t *testing.T) {
	const pods, mismatch = "max-pods-exceeds-ips", "cgroup-driver-mismatch"
	imageDefault := nodegroup.Maybe[string](somewhere)
	for _, test := range []struct {
		rule  string
		group *nodegroup.Group
		want  string
	}{
		{pods, maxPods(29, "", "m5.large"), ""},
		{pods, maxPods(40, "", "m5.xlarge", "m5.large", "t3.medium"), "note: the limit is 40 pods, but t3.medium and m5.large have addresses for 17 to 29"},
		{pods, maxPods(30, nodegroup.SecondaryIPs, "m5.large"), "warning: the limit is 30 pods, but m5.large has addresses for 29"},
		{pods, maxPods(110, nodegroup.Prefixes, "m5.large"), ""},
		{pods, maxPods(110, nodegroup.Prefixes, "m4.large"), "note: the limit is 110 pods, but m4.large has addresses for 20"},
		{pods, maxPods(110, nodegroup.IPv6, "t3.medium"), ""},
		{pods, maxPods(110, nodegroup.OtherCNI, "t3.medium"), ""},
		{mismatch, drivers(known("cgroupfs"), known("systemd"), false), "error: kubelet will use the cgroupfs cgroup driver and the runtime will use systemd"},
		{mismatch, drivers(known("cgroupfs"), known("systemd"), true), "unchecked: kubernetesVersion"},
		{mismatch, drivers(known("cgroupfs"), imageDefault, false), "unchecked: runtimeCgroupDriver"},
		{mismatch, drivers(imageDefault, imageDefault, false), ""},
	} {
		result := rules.Run(t.Context(), rules.Builtin(), catalog.Embedded(), rules.Subject{Groups: []*nodegroup.Group{test.group}})
		var said []string
		for _, f := range result.Findings {
			if f.Rule == test.rule {
				said = append(said, string(f.Severity)+": "+f.Message)
			}
		}
		for _, gap := range result.Unchecked {
			if slices.Contains(gap.Rules, test.rule) {
				said = append(said, "unchecked: "+gap.Field)
			}
		}
		if got := strings.Join(said, "\n"); !strings.HasPrefix(got, test.want) || (got == "") != (test.want == "") {
			t.Errorf("%s: got %q, want %q", test.rule, got, test.want)
		}
	}
}
