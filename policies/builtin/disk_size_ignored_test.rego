package nodefit.rules.disk_size_ignored_test

import data.nodefit.rules.disk_size_ignored

test_a_written_setting_is_refused_whatever_its_value if {
	group := {"set": ["diskSize", "launchTemplate"], "spelling": {"diskSize": "disk_size"}}
	some finding in disk_size_ignored.findings with input as group
	finding.field == "diskSize"
	contains(finding.message, "disk_size")
}

test_a_setting_that_is_not_written_passes if {
	group := {"set": ["launchTemplate"], "spelling": {"diskSize": "disk_size"}}
	count(disk_size_ignored.findings) == 0 with input as group
}
