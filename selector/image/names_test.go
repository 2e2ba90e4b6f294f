package image_test

import (
	"fmt"
	"testing"

	"github.com/nodefit/nodefit/selector/image"
)

func describe(img image.Image, ok bool) string {
	if !ok {
		return "unknown"
	}
	return fmt.Sprintf("%s/%s/%s", img.OS, img.Arch, img.Drivers)
}

func TestFromSSMPath(t *testing.T) {
	for path, want := range map[string]string{
		"/aws/service/eks/optimized-ami/1.29/amazon-linux-2/recommended/image_id":                      "AL2/x86_64/none 1.29",
		"/aws/service/eks/optimized-ami/1.29/amazon-linux-2-gpu/recommended/image_id":                  "AL2/x86_64/nvidia+neuron 1.29",
		"/aws/service/eks/optimized-ami/${v}/amazon-linux-2023/arm64/nvidia/recommended/image_id":      "AL2023/arm64/nvidia ",
		"/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/${arch}/standard/recommended/image_id":  "AL2023//none 1.33",
		"/aws/service/eks/optimized-ami/1.33/amazon-linux-2${suffix}/recommended/image_id":             "unknown ",
		"resolve:ssm:/aws/service/bottlerocket/aws-k8s-1.31-nvidia/x86_64/latest/image_id":             "Bottlerocket/x86_64/nvidia 1.31",
		"/aws/service/bottlerocket/aws-k8s-${v}/arm64/latest/image_id":                                 "Bottlerocket/arm64/none ",
		"/aws/service/bottlerocket/aws-k8s-1.31${flavour}/x86_64/latest/image_id":                      "Bottlerocket/x86_64/unstated ",
		"/aws/service/ami-windows-latest/Windows_Server-2022-English-Core-EKS_Optimized-1.30/image_id": "Windows/x86_64/none 1.30",
		"/aws/service/canonical/ubuntu/eks/22.04/1.30/stable/current/amd64/hvm/ebs-gp2/ami-id":         "Ubuntu/x86_64/none 1.30",
		"/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64":                        "unknown ",
		"/company/images/node": "unknown ",
	} {
		img, version, ok := image.FromSSMPath(path)
		if got := describe(img, ok) + " " + version; got != want {
			t.Errorf("%s: %q, want %q", path, got, want)
		}
	}
}

func TestFromName(t *testing.T) {
	for name, want := range map[string]string{
		"amazon-eks-node-1.29-v20240807":                    "AL2/x86_64/none",
		"amazon-eks-arm64-node-1.29-v*":                     "AL2/arm64/none",
		"amazon-eks-node-al2023-x86_64-neuron-1.32-*":       "AL2023/x86_64/neuron",
		"amazon-eks-node-al2023-*":                          "AL2023//unstated",
		"amazon-eks-node-*":                                 "unknown",
		"bottlerocket-aws-k8s-1.30-aarch64-v1.20.3-5d9ac84": "Bottlerocket/arm64/none",
		"bottlerocket-aws-k8s-1.30-*x86_64-*":               "Bottlerocket/x86_64/unstated",
		"Windows_Server-2019-English-Full-EKS_Optimized-*":  "Windows/x86_64/none",
		"ubuntu-eks/k8s_1.30/images/*-arm64-server-*":       "Ubuntu/arm64/none",
		"golden-node-2026":                                  "unknown",
	} {
		if got := describe(image.FromName(name)); got != want {
			t.Errorf("%s: %q, want %q", name, got, want)
		}
	}
}
