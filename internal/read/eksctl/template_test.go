package eksctl

import "testing"

func TestBesideLaunchTemplate(t *testing.T) {
	for findings, settings := range map[string][]string{
		"disk-size-ignored": {"volumeSize: 100", "volumeSize: $SIZE"},
		"remote-access-ignored": {
			"ssh: {allow: true}", "ssh: {publicKeyName: a}", "ssh: {publicKeyPath: a}", "ssh: {publicKey: a}",
			"ssh: {enableSsm: true}", "ssh: {allow: false, sourceSecurityGroupIds: [sg-1]}",
		},
		"launch-template-conflict": {
			"instanceType: m5.large", "ami: ami-1", "securityGroups: {attachIDs: [sg-1]}", "instanceName: a", "instancePrefix: a",
			"maxPodsPerNode: 20", "preBootstrapCommands: [ls]", "overrideBootstrapCommand: ls", "placement: {groupName: a}",
			"disableIMDSv1: false", "disablePodIMDS: true", "volumeName: /dev/xvda", "volumeEncrypted: true", "volumeKmsKeyID: key",
		},
		"setting-ignored": {
			"efaEnabled: true", "volumeType: gp2", "volumeIOPS: 4000", "volumeThroughput: 200", "additionalVolumes: [{volumeName: /dev/sdf}]",
			"ebsOptimized: true", "enableDetailedMonitoring: true", "capacityReservation: {capacityReservationPreference: open}",
		},
		"": {
			"instanceTypes: [m5.large, m5a.large], spot: true", "instanceSelector: {vCPUs: 2, allow: ^m5}", "amiFamily: Bottlerocket",
			"labels: {a: b}, taints: [{key: a, effect: NoSchedule}], tags: {a: b}", "ssh: {allow: false, publicKeyName: a}",
			"disableIMDSv1: true, disablePodIMDS: false, volumeEncrypted: false, efaEnabled: false, maxPodsPerNode: 0, preBootstrapCommands: []",
			"instanceMarketOptions: {marketType: capacity-block}, capacityReservation: {capacityReservationTarget: {capacityReservationID: cr-1}}",
		},
	} {
		for _, setting := range settings {
			judge(t, managed("launchTemplate: {id: lt-1}, "+setting).wants(findings))
		}
	}
}

func TestLaunchTemplateReference(t *testing.T) {
	judge(t,
		managed(`launchTemplate: {id: lt-1, version: "3"}`),
		managed("launchTemplate: {id: $ID, version: $VERSION}"),
		managed(`launchTemplate: {version: "3"}`).wants("missing-field"),
		managed("launchTemplate: {id: lt-1, version: $Latest}").wants("invalid-field-value"),
		managed(`launchTemplate: {id: lt-1, version: "0"}`).wants("invalid-field-value"),
	)
}
