package terraform_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nodefit/nodefit/internal/read"
)

const arm = "\n" + `instance_types = ["m7g.large"]`

func TestReferences(t *testing.T) {
	const profile = "\n" + `iam_instance_profile { name = "a" } # want: launch-template-conflict`
	template := func(arguments string) string {
		return `resource "aws_launch_template" "t" {` + arguments + profile + "\n}\n"
	}
	uses := func(reference string) string { return nodeGroup("\nlaunch_template { " + reference + " }") }
	checkAll(t, map[string]string{
		"by name": template("\nname = \"nodes\"") + uses("name = aws_launch_template.t.name"),
		"by a data source": template("\nname = \"nodes\"") + `data "aws_launch_template" "d" { name = "nodes" }` + "\n" +
			uses("id = data.aws_launch_template.d.id"),
		"through a splat": template("\ncount = 1") + uses(`id = join("", aws_launch_template.t[*].id)`),
		"through a condition": "variable \"on\" {}\n" + template("\ncount = var.on ? 1 : 0") +
			uses("id = var.on ? aws_launch_template.t[0].id : null"),
		"out of sight": nodeGroup(arm + `
			disk_size = 5 # want: disk-size-ignored
			launch_template { id = "lt-0123" }`),
		"perhaps there": "variable \"on\" {}\n" + nodeGroup(`
			disk_size = 5
			dynamic "launch_template" {
				for_each = var.on ? [1] : []
				content { id = "lt-0123" }
			}`),
		"the cluster's version": "resource \"aws_eks_cluster\" \"c\" {\n name = \"a\"\n version = \"1.33\"\n}\n" + nodeGroup(`
			cluster_name = aws_eks_cluster.c.id
			ami_type     = "AL2_x86_64" # want: ami-unsupported-version`),
		"the module's version": strings.Replace(eks("~> 21.0", `name = "a"`), "1.32", "1.33", 1) + nodeGroup(`
			cluster_name = module.eks.cluster_name
			ami_type     = "AL2_x86_64" # want: ami-unsupported-version`),
		"an image by name": `data "aws_ami" "node" {
				filter {
					name   = "name"
					values = ["amazon-eks-node-1.32-v*"]
				}
			}` + "\n" + withTemplate(arm, `
			image_id  = data.aws_ami.node.id # want: ami-arch-mismatch
			user_data = base64encode("#!/bin/bash\n/etc/eks/bootstrap.sh a")`),
		"the zones of a VPC module": `module "vpc" {
				source          = "terraform-aws-modules/vpc/aws"
				azs             = ["us-east-1a", "us-east-1b"]
				private_subnets = cidrsubnets("10.0.0.0/16", 4, 4, 4)
			}` + "\n" + eks("~> 21.0", `
			subnet_ids = module.vpc.private_subnets # want: efa-multiple-zones
			eks_managed_node_groups = {
				wide   = { instance_types = ["c5n.18xlarge"], enable_efa_support = true }
				narrow = { instance_types = ["c5n.18xlarge"], enable_efa_support = true, subnet_ids = [module.vpc.private_subnets[0], module.vpc.private_subnets[2]] }
			}`),
		"the cards of a type": `data "aws_ec2_instance_type" "t" { instance_type = "hpc6id.32xlarge" }` + "\n" + withTemplate(`
			instance_types = ["hpc6id.32xlarge"]`, `
			dynamic "network_interfaces" {
				for_each = range(data.aws_ec2_instance_type.t.maximum_network_cards)
				content {
					interface_type     = "efa"
					network_card_index = network_interfaces.value
					device_index       = network_interfaces.value # want: network-card-index
				}
			}`),
		"namesakes": `resource "aws_eks_node_group" "apps" {
			count           = 2
			cluster_name    = "a"
			node_group_name = "apps" # want: duplicate-name
		}`,
		"alternatives": "variable \"on\" {}\n" + `resource "aws_eks_node_group" "apps" {
			count           = var.on ? 2 : 0
			cluster_name    = "a"
			node_group_name = "apps"
		}`,
	})
}

func TestUserData(t *testing.T) {
	checkAll(t, map[string]string{
		"not encoded": withTemplate("", "\n"+`user_data = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b--" # want: user-data-format`),
		"cloudinit_config": `data "cloudinit_config" "c" {
				gzip = false
				part {
					content_type = "text/x-shellscript"
					content      = "#!/bin/bash\necho a"
				}
			}` + "\n" + withTemplate("", "\nuser_data = data.cloudinit_config.c.rendered"),
		"the line in a heredoc": "variable \"name\" {}\n" + withTemplate("", `
			image_id  = "ami-0123456789abcdef0"
			user_data = base64encode(<<-EOT
			  #!/bin/bash
			  echo ${var.name}
			  /etc/eks/bootstrap.sh ${var.name} --kubelet-extra-args --node-labels=k8s.io/a=b # want: restricted-node-label
			EOT
			)`),
	})
}

func TestAutoScalingGroups(t *testing.T) {
	group := func(template, arguments string) files {
		return files{"main.tf": `variable "name" {}
			resource "aws_launch_template" "t" {` + template + `
				image_id = "ami-0123456789abcdef0"
			}
			resource "aws_autoscaling_group" "g" {
				launch_template { id = aws_launch_template.t.id }` + arguments + "\n}"}
	}
	const tag = "\ntag {\n key = \"kubernetes.io/cluster/${var.name}\"\n}"
	check(t, group("\n"+`user_data = base64encode("#!/bin/bash\n/etc/eks/bootstrap.sh a")`, "\nmin_size = 2 # want: scaling-bounds\nmax_size = 1"))
	check(t, group("\n"+`tag_specifications { tags = { "kubernetes.io/cluster/${var.name}" = "owned" } }`, ""))
	expectUnchecked(t, check(t, group("", tag)), "nothing shows that the cluster is one of EKS")

	onEKS := group(" # want: custom-ami-no-bootstrap", tag)
	onEKS["cluster.tf"] = `resource "aws_eks_cluster" "c" { name = var.name }`
	check(t, onEKS)
	if groups := readAll(group("", "\nmin_size = 2\nmax_size = 1")).Groups; len(groups) != 0 {
		t.Errorf("a group with no sign of Kubernetes is read as %s", groups[0].Name)
	}
}

func TestKarpenter(t *testing.T) {
	result := check(t, files{"main.tf": `variable "role" {}
resource "kubectl_manifest" "pool" {
  yaml_body = <<-YAML
    apiVersion: karpenter.sh/v1
    kind: NodePool
    metadata: {name: default}
    spec:
      template:
        spec:
          nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
          requirements:
            - {key: kubernetes.io/arch, operator: In, values: [arm64]}
          taints:
            - {key: "${var.role}", effect: NO_SCHEDULE} # want: invalid-taint
  YAML
}
resource "kubernetes_manifest" "class" {
  manifest = {
    apiVersion = "karpenter.k8s.aws/v1"
    kind       = "EC2NodeClass"
    metadata   = { name = "default" }
    spec = {
      role                       = var.role
      amiSelectorTerms           = [{ alias = "bottlerocket@latest" }]
      subnetSelectorTerms        = [{ id = "subnet-0123456789abcdef0" }]
      securityGroupSelectorTerms = [{ id = "sg-0123456789abcdef0" }]
      blockDeviceMappings = [{ deviceName = "/dev/xvda", ebs = { volumeSize = "100Gi" } }] # want: root-device-name
    }
  }
}`})
	if result.Summary.Groups != 1 {
		t.Errorf("got %d groups", result.Summary.Groups)
	}
}

func TestIdentity(t *testing.T) {
	found := readAll(files{
		"pool/main.tf": `resource "aws_eks_node_group" "this" {}`,
		"main.tf": `
			provider "aws" { region = "eu-west-1" }
			provider "aws" {
				alias  = "us"
				region = "us-east-1"
			}
			module "pool" {
				for_each  = toset(["gpu"])
				source    = "./pool"
				providers = { aws = aws.us }
			}
			moved {
				from = module.gpu
				to   = module.pool["gpu"]
			}
		` + managed("~> 21.0", ""),
	})
	var got []string
	for _, g := range found.Groups {
		region, _ := g.Region.Get()
		got = append(got, fmt.Sprint(g.Name, " ", g.ID, " ", g.Resource, " ", region, " ", g.FormerIDs, " ", g.Definition[read.Self].IsSet()))
	}
	expect(t, "groups", got,
		`gpu module.pool["gpu"].aws_eks_node_group.this aws_eks_node_group us-east-1 [module.gpu.aws_eks_node_group.this module.pool["gpu"].aws_eks_node_group.this[0]] true`,
		`apps module.eks.module.eks_managed_node_group["apps"] eks-managed-node-group eu-west-1 [] true`)
}

func TestCompressedUserData(t *testing.T) {
	config := func(gzip, template string) string {
		return withTemplate("", "\nuser_data = data.cloudinit_config.apps.rendered "+template) + `
			data "cloudinit_config" "apps" {
			  ` + gzip + `
			  part { content = "#!/bin/bash\n/usr/local/bin/prepare" }
			}`
	}
	checkAll(t, map[string]string{
		"by default":        config("", "# want: user-data-format"),
		"turned off":        config("gzip = false", ""),
		"undecided":         config("gzip = var.gzip", ""),
		"on a custom image": config("", "\nimage_id = \"ami-0123456789abcdef0\""),
	})
}

func TestAlternativesOfUnknownGroups(t *testing.T) {
	const limits = `
		update_config {
		  max_unavailable            = each.value.count
		  max_unavailable_percentage = each.value.share
		}`
	checkAll(t, map[string]string{
		"of no type": `variable "groups" {}` + "\n" + nodeGroup("\nfor_each = var.groups"+limits),
		"an optional object": `
			variable "groups" {
			  type = object({ jobs = optional(object({ count = optional(number), share = optional(number, 50) })) })
			}
			` + nodeGroup("\nfor_each = { for name, group in var.groups : name => merge(group, { name = name }) }"+limits),
	})
}

func TestImageByRegex(t *testing.T) {
	lookup := func(expression, mark string) string {
		return fmt.Sprintf("data \"aws_ami\" \"node\" { name_regex = %q }\n", expression) + withTemplate("\ninstance_types = [\"m7g.large\"]", `
			image_id  = data.aws_ami.node.id`+mark+`
			user_data = base64encode("#!/bin/bash\n/etc/eks/bootstrap.sh demo")`)
	}
	checkAll(t, map[string]string{
		"simple":       lookup(`^amazon-eks-node-1\.30-v.*`, " # want: ami-arch-mismatch"),
		"alternatives": lookup(`^amazon-eks-node-1\.30|amazon-eks-arm64-node-1\.30`, ""),
	})
}
