package kops

import (
	"math"
	"strings"
	"sync"

	"github.com/nodefit/nodefit/internal/read/kube"
)

// The tables follow pkg/apis/kops/v1alpha2 and v1alpha3 of kOps 1.37, which keep the fields of all earlier releases.
var (
	groupAlpha2   = sync.OnceValue(func() kube.Schema { return newGroupSchema(alpha2) })
	groupAlpha3   = sync.OnceValue(func() kube.Schema { return newGroupSchema(alpha3) })
	clusterAlpha2 = sync.OnceValue(func() kube.Schema { return newClusterSchema(alpha2) })
	clusterAlpha3 = sync.OnceValue(func() kube.Schema { return newClusterSchema(alpha3) })
)

func groupSchema(version string) kube.Schema {
	if version == alpha3 {
		return groupAlpha3()
	}
	return groupAlpha2()
}

func clusterSchema(version string) kube.Schema {
	if version == alpha3 {
		return clusterAlpha3()
	}
	return clusterAlpha2()
}

func newGroupSchema(version string) kube.Schema {
	text, texts, labels := kube.String(), kube.ListOf(kube.String()), kube.MapOf(kube.String())
	size := kube.Between(math.MinInt32, math.MaxInt32).InPlace() // a rule judges the sign
	roles := []string{roleNode, roleControlPlane, roleBastion, roleAPIServer, "Etcd", "Scheduler", "KubeControllerManager"}
	fields := kube.Fields{
		"manager": kube.Enum("CloudGroup", "Karpenter"), "image": text, "machineType": text, "maxPrice": text,
		"minSize": size, "maxSize": size, "subnets": texts.InPlace(), "zones": texts,
		"nodeLabels": labels, "cloudLabels": labels, "taints": kube.ListOf(kube.Schema{}),
		"additionalSecurityGroups": texts, "suspendProcesses": texts.InPlace(), "packages": texts,
		"sysctlParameters":             kube.ListOf(kube.Pattern("=", "a setting with its value, such as vm.max_map_count=262144")),
		"tenancy":                      kube.Enum("default", "dedicated", "host"),
		"cpuCredits":                   kube.Enum("standard", "unlimited"),
		"updatePolicy":                 kube.Enum("automatic", "external"),
		"instanceInterruptionBehavior": kube.Enum("terminate", "stop", "hibernate"),
		"gcpProvisioningModel":         kube.Enum("STANDARD", "SPOT"),
		"mixedInstancesPolicy":         policySchema(),
		"kubelet":                      kubeletSchema(),
		"containerd":                   containerdSchema(),
		"guestAccelerators":            kube.ListOf(kube.Map(kube.Fields{"acceleratorCount": kube.Count(), "acceleratorType": text})),
		"volumes": kube.ListOf(kube.Map(kube.Fields{"device": text, "size": kube.Between(1, math.MaxInt32)},
			"deleteOnTermination encrypted iops throughput key type").Require("device", "size")),
		"volumeMounts": kube.ListOf(kube.Keys("device filesystem formatOptions mountOptions path").Require("device", "filesystem", "path")),
		"additionalUserData": kube.ListOf(kube.Map(kube.Fields{"name": text, "content": text, "type": kube.Enum(
			typeScript, typeCloudConfig, "text/cloud-boothook", "text/cloud-config-archive", "text/part-handler",
			"text/upstart-job", "text/x-include-once-url", "text/x-include-url",
		)}).Require("name", "type", "content")),
		"instanceMetadata": kube.Map(kube.Fields{"httpTokens": kube.Enum("required", "optional"), "httpPutResponseHopLimit": kube.Between(1, 64)}),
		"rollingUpdate":    kube.Keys("drainAndTerminate maxUnavailable maxSurge").InPlace(),
		"warmPool":         kube.Keys("minSize maxSize enableLifecycleHook lifecycleHookTimeout additionalImages").InPlace(),
		"iam":              kube.Keys("profile"),
	}
	const forSpot = "for spot set mixedInstancesPolicy.onDemandAboveBase to 0 on AWS, or gcpProvisioningModel to SPOT on GCE"
	strays := map[string]string{
		"instanceType": "write machineType", "instanceTypes": "write mixedInstancesPolicy.instances", "ami": "write image",
		"labels": "write nodeLabels", "tags": "write cloudLabels", "userData": "write additionalUserData",
		"availabilityZones": "write subnets on AWS, or zones on GCE", "spotPrice": "write maxPrice",
		"desiredCapacity": "remove it: a group starts at minSize", "desiredSize": "remove it: a group starts at minSize",
		"machineTypes": "write mixedInstancesPolicy.instances", "spot": forSpot, "instanceLifecycle": forSpot, "capacityType": forSpot,
		"preemptible": "write gcpProvisioningModel: SPOT", "maxPods": "move it into kubelet", "nvidiaGPU": "move it into containerd",
		"docker": "move it to the Cluster", "containerRuntime": "move it to the Cluster",
	}
	for key := range strings.FieldsSeq("instances instanceRequirements onDemandBase onDemandAboveBase spotAllocationStrategy spotInstancePools") {
		strays[key] = "move it into mixedInstancesPolicy"
	}

	root := kube.Fields{}
	for name, schema := range map[string]kube.Schema{
		"Size": kube.Count(), "Type": text, "Iops": kube.Count(), "Throughput": kube.Count(),
		"Optimization": kube.Bool(), "Encryption": kube.Bool(), "EncryptionKey": text,
	} {
		if nested := strings.ToLower(name[:1]) + name[1:]; version == alpha3 {
			root[nested], strays["rootVolume"+name] = schema, "in v1alpha3 write "+nested+" under rootVolume"
		} else {
			fields["rootVolume"+name] = schema
		}
	}
	if version == alpha3 {
		fields["rootVolume"], fields["associatePublicIP"] = kube.Map(root), kube.Bool()
		fields["externalLoadBalancers"] = kube.ListOf(kube.Keys("loadBalancerName targetGroupARN")).InPlace()
		strays["volumeSize"] = "write size under rootVolume"
	} else {
		fields["rootVolumeDeleteOnTermination"], fields["associatePublicIp"] = kube.Bool(), kube.Bool()
		fields["externalLoadBalancers"] = kube.ListOf(kube.Keys("loadBalancerName targetGroupArn")).InPlace()
		strays["rootVolume"], strays["volumeSize"] = "in v1alpha2 write rootVolumeSize, rootVolumeType and so on", "write rootVolumeSize"
		roles = append(roles, roleMaster)
	}
	fields["role"] = kube.Enum(roles...)
	return kube.Map(fields, `autoscale autoscalePriority capacityRebalance compressUserData detailedInstanceMonitoring fileAssets hooks
		instanceProtection maxInstanceLifetime securityGroupOverride spotDurationInMinutes`).Require("role").Strays(strays)
}

func policySchema() kube.Schema {
	return kube.Map(kube.Fields{
		"instances":         kube.ListOf(kube.String()),
		"onDemandBase":      kube.Count(),
		"onDemandAboveBase": kube.Between(0, 100),
		"spotAllocationStrategy": kube.Enum(
			"price-capacity-optimized", "capacity-optimized", "capacity-optimized-prioritized", "lowest-price", "diversified"),
		"instanceRequirements": kube.Map(kube.Fields{
			"cpu": kube.Keys("min max"), "memory": kube.Keys("min max"), "excludedInstanceTypes": kube.ListOf(kube.String()),
		}),
	}, "onDemandAllocationStrategy spotInstancePools").InPlace().Strays(map[string]string{
		"instanceTypes": "write instances", "maxPrice": "move it out of mixedInstancesPolicy",
		"onDemandBaseCapacity": "write onDemandBase", "onDemandPercentageAboveBaseCapacity": "write onDemandAboveBase",
	})
}

// newClusterSchema is partial: it holds only what bears on node groups.
func newClusterSchema(version string) kube.Schema {
	fields := kube.Fields{"kubelet": kubeletSchema(), "containerd": containerdSchema()}
	if version == alpha3 {
		fields["controlPlaneKubelet"] = kubeletSchema()
		return kube.Map(fields).Partial().Strays(map[string]string{
			"masterKubelet": "in v1alpha3 write controlPlaneKubelet", "subnets": "in v1alpha3 it belongs in networking",
			"docker": "remove it: v1alpha3 has only containerd",
		})
	}
	fields["masterKubelet"], fields["containerRuntime"] = kubeletSchema(), kube.Enum(containerd, docker)
	fields["docker"] = kube.Map(kube.Fields{"execOpt": kube.ListOf(kube.String())}, "execRoot").Partial()
	return kube.Map(fields).Partial().Strays(map[string]string{"controlPlaneKubelet": "in v1alpha2 write masterKubelet"})
}

func containerdSchema() kube.Schema {
	return kube.Map(kube.Fields{
		"configOverride": kube.String(),
		"nvidiaGPU":      kube.Map(kube.Fields{"enabled": kube.Bool()}, "package image dcgmExporter"),
	}, `address configAdditions gvisor installCriCtl installNerdCtl logLevel nri packages registryMirrors root runc sandboxImage
		selinuxEnabled skipInstall state useECRCredentialsForMirrors version`)
}

// kubeletSchema is partial: it holds the settings that size and place a node's pods.
func kubeletSchema() kube.Schema {
	reserved := kube.MapOf(kube.String())
	return kube.Map(kube.Fields{
		"cgroupDriver": kube.Enum(systemd, cgroupfs), "maxPods": kube.Count(), "taints": kube.ListOf(kube.Schema{}),
		"kubeReserved": reserved, "systemReserved": reserved, "evictionHard": kube.String(), "evictionSoft": kube.String(),
	}).Partial()
}
