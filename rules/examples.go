package rules

// The functions here complete the fragment that a rule's example is about.

func eksctlGroups(groups string) Example {
	return Example{File: "cluster.yaml", Text: `apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: demo
  region: us-east-1
  version: "1.33"
managedNodeGroups:` + groups + "\n"}
}

func terraformGroup(settings string) Example {
	return Example{File: "main.tf", Text: `module "eks" {
  source  = "terraform-aws-modules/eks/aws"
  version = "~> 21.0"

  name               = "demo"
  kubernetes_version = "1.33"

  eks_managed_node_groups = {
    apps = {` + settings + `
    }
  }
}
`}
}

func kopsGCEGroup(settings string) Example {
	return Example{File: "nodes.yaml", Text: `apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
  labels:
    kops.k8s.io/cluster: demo.k8s.local
spec:
  role: Node
  image: ubuntu-os-cloud/ubuntu-2404-noble-amd64-v20250606
  subnets: [us-central1]
  zones: [us-central1-a]` + settings + "\n"}
}
