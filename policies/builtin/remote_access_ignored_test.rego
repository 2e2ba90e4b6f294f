package nodefit.rules.remote_access_ignored_test

import data.nodefit.rules.remote_access_ignored

test_a_written_setting_is_refused_whatever_its_value if {
	group := {"set": ["remoteAccess", "launchTemplate"], "spelling": {"remoteAccess": "remote_access"}}
	some finding in remote_access_ignored.findings with input as group
	finding.field == "remoteAccess"
	contains(finding.message, "remote_access")
}

test_a_setting_that_is_not_written_passes if {
	group := {"set": ["launchTemplate"], "spelling": {"remoteAccess": "remote_access"}}
	count(remote_access_ignored.findings) == 0 with input as group
}
