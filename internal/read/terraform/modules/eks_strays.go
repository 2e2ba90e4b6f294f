package modules

import "strings"

// stray says what to write for a key of the module's v17, of its other map, or of a plain resource.
type stray struct {
	// key is the input that is meant. Without one, help says what to do.
	key, help string
	// sameValue says that the value can stay as it is, so that the key can be renamed.
	sameValue     bool
	replacesNodes bool
}

func (c *eksCall) stray(section, key string) stray {
	switch {
	case strings.HasSuffix(section, interfaceSection):
		return interfaceStray(key)
	case section == mappingSection && c.reads(ebsSection, key):
		return stray{help: "move it into the device's ebs = { ... }"}
	case section == ebsSection && (key == "size" || key == "disk_size"):
		return stray{key: "volume_size", sameValue: true, replacesNodes: true}
	case section == mappingSection, section == ebsSection:
		return stray{}
	}
	switch key {
	case "desired_capacity", "asg_desired_capacity":
		return stray{key: "desired_size", sameValue: true}
	case "min_capacity", "asg_min_size":
		return stray{key: "min_size", sameValue: true}
	case "max_capacity", "asg_max_size":
		return stray{key: "max_size", sameValue: true}
	case "subnets":
		return stray{key: "subnet_ids", sameValue: true, replacesNodes: true}
	case "cluster_version", "kubernetes_version":
		return stray{key: c.versionKey(), sameValue: true, replacesNodes: true}
	case "additional_tags":
		return stray{key: "tags", sameValue: true, replacesNodes: true}
	case "image_id":
		return stray{key: "ami_id"}
	case "additional_security_group_ids":
		return stray{key: "vpc_security_group_ids"}
	case "disk_size", "disk_type", "disk_encrypted", "disk_iops", "disk_throughput", "disk_kms_key_id",
		"root_volume_size", "root_volume_type", "root_encrypted", "volume_size", "volume_type":
		return stray{help: "set it in block_device_mappings, under the ebs of the device"}
	case "kubelet_extra_args":
		return stray{help: "pass the flags in bootstrap_extra_args on AL2, or in a NodeConfig in cloudinit_pre_nodeadm on AL2023"}
	case "pre_userdata", "additional_userdata", "user_data":
		return stray{help: "pass the script in pre_bootstrap_user_data on AL2, or in cloudinit_pre_nodeadm on AL2023"}
	}
	if section == managed.section {
		return managedStray(key)
	}
	return selfManagedStray(key)
}

func managedStray(key string) stray {
	switch key {
	case "k8s_labels":
		return stray{key: "labels", sameValue: true}
	case "k8s_taints":
		return stray{key: "taints"}
	case "instance_type":
		return stray{key: "instance_types"}
	case "release_version":
		return stray{key: "ami_release_version"}
	case "scaling_config":
		return stray{help: "set min_size, desired_size and max_size on the group itself"}
	}
	return stray{}
}

func selfManagedStray(key string) stray {
	switch key {
	case "instance_types", "override_instance_types":
		return stray{help: "write instance_type, or list the types in mixed_instances_policy"}
	case "labels", "k8s_labels", "taints":
		return stray{help: "give them to kubelet: in bootstrap_extra_args on AL2 and Bottlerocket, or in a NodeConfig in cloudinit_pre_nodeadm on AL2023"}
	case "capacity_type":
		return stray{help: "ask for spot in instance_market_options or mixed_instances_policy"}
	}
	return stray{}
}

func interfaceStray(key string) stray {
	switch key {
	case "efa_enabled", "enable_efa", "efa":
		return stray{help: `write interface_type = "efa"`}
	case "card_index":
		return stray{key: "network_card_index"}
	}
	return stray{}
}
