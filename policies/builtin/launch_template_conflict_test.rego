package nodefit.rules.launch_template_conflict_test

import data.nodefit.rules.launch_template_conflict

verdicts(settings, more) := {[finding.field, object.get(finding, "severity", "error")] | some finding in found} if {
	spelling := {concat(".", ["launchTemplate", setting]): setting | some setting in settings}
	group := {
		"launchTemplate": {setting: true | some setting in settings},
		"spelling": object.union(spelling, {"amiType": "amiType"}),
		"set": [key | some key, _ in more],
		"unknown": [],
	}
	found := launch_template_conflict.findings with input as object.union(group, more)
}

test_forbidden[setting] if {
	some setting in ["instanceProfile", "instanceRequirements", "interfaceSubnet", "hibernation", "shutdownBehavior"]
	verdicts([setting], {}) == {[concat(".", ["launchTemplate", setting]), "error"]}
}

test_clash[setting] if {
	some setting, other in {
		"instanceType": "groupInstanceTypes",
		"groupVersion": "imageId",
		"groupReleaseVersion": "imageId",
		"securityGroups": "interfaceSecurityGroups",
		"byName": "byId",
	}
	verdicts([setting, other], {}) == {[concat(".", ["launchTemplate", setting]), "error"]}
	verdicts([setting], {}) == set()
	verdicts([other], {}) == set()
}

test_ami_type_beside_an_image if verdicts(["imageId"], {"amiType": "AL2_x86_64"}) == {["amiType", "error"]}

test_custom_ami_type_passes if verdicts(["imageId"], {"amiType": "CUSTOM"}) == set()

test_spot_options if verdicts(["spotOptions"], {}) == {["launchTemplate.spotOptions", "error"]}

test_spot_options_beside_an_image if {
	verdicts(["spotOptions", "imageId"], {}) == {["launchTemplate.spotOptions", "warning"]}
}

test_spot_options_beside_a_possible_image if {
	unknown := [{"field": "launchTemplate.imageId"}]
	verdicts(["spotOptions"], {"unknown": unknown}) == {["launchTemplate.spotOptions", "warning"]}
}
