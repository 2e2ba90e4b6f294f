//go:build unix

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const policy = `package main

deny contains sprintf("%s may grow too large", [group.name]) if {
	some group in input.managedNodeGroups
	group.maxSize > 100
}
`

var types = []string{"m6i.large", "m7i.xlarge", "c7i.2xlarge", "r6a.large", "g5.xlarge"}

// eksctl returns a cluster whose groups have what most real ones do: sizes, a disk, labels and a taint.
func eksctl(groups int) string {
	var file strings.Builder
	file.WriteString("apiVersion: eksctl.io/v1alpha5\nkind: ClusterConfig\n\nmetadata:\n  name: demo\n  region: us-west-2\n  version: \"1.34\"\n\nmanagedNodeGroups:\n")
	for i := range groups {
		fmt.Fprintf(&file, `  - name: group-%d
    instanceType: %s
    minSize: 1
    desiredCapacity: 2
    maxSize: 6
    volumeSize: 100
    privateNetworking: true
    labels: {team: team-%[1]d}
    taints:
      - {key: dedicated, value: team-%[1]d, effect: NoSchedule}
`, i, types[i%len(types)])
	}
	return file.String()
}

func terraform(groups int) string {
	var file strings.Builder
	file.WriteString(`variable "disk" {
  type    = number
  default = 100
}

locals {
  labels = { environment = "prod" }
}

module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 21.0"

  name               = "demo"
  kubernetes_version = "1.34"

  eks_managed_node_groups = {
`)
	for i := range groups {
		fmt.Fprintf(&file, `    group-%d = {
      instance_types = [%q]
      min_size       = 1
      desired_size   = 2
      max_size       = 6
      labels         = merge(local.labels, { team = "team-%[1]d" })
      block_device_mappings = {
        root = { device_name = "/dev/xvda", ebs = { volume_size = var.disk } }
      }
    }
`, i, types[i%(len(types)-1)])
	}
	return file.String() + "  }\n}\n"
}

func writeInputs(dir string) error {
	var err error
	write := func(content, pattern string, args ...any) {
		path := filepath.Join(dir, fmt.Sprintf(pattern, args...))
		err = cmp.Or(err, errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(content), 0o644)))
	}
	cluster, module := eksctl(2), terraform(2)
	write(policy, "policy/main.rego")
	write(module, "module/main.tf")
	for _, n := range []int{1, 1000, 10000} {
		for i := range n {
			write(cluster, "eksctl-%d/%d/cluster-%d.yaml", n, i/100, i)
		}
	}
	for _, n := range []int{500, 5000} {
		write(eksctl(n), "groups-%d/cluster.yaml", n)
		write(terraform(n), "module-%d/main.tf", n)
	}
	for i := range 50 {
		write(module, "roots/%d/main.tf", i)
	}

	// A large repository: ten files a folder, and one file in a hundred is Terraform.
	write(cluster, "large/eks/cluster.yaml")
	write(module, "large/eks/main.tf")
	for i := range 50000 {
		name, content := fmt.Sprintf("file%d%s", i%10, []string{".go", ".ts", ".yaml", ".md", ".json"}[i%5]), "{}\n"
		if i%100 == 0 {
			name, content = "main.tf", "resource \"aws_s3_bucket\" \"logs\" {}\n"
		}
		write(content, "large/services/%d/%d/%s", i/500, i/10%50, name)
	}
	for _, args := range [][]string{{"init", "--quiet"}, {"add", "."}} {
		err = cmp.Or(err, exec.Command("git", append([]string{"-C", filepath.Join(dir, "large")}, args...)...).Run())
	}
	return err
}
