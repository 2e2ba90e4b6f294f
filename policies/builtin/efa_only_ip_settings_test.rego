package nodefit.rules.efa_only_ip_settings_test

import data.nodefit.rules.efa_only_ip_settings

fields(interfaces) := {finding.field | some finding in found} if {
	found := efa_only_ip_settings.findings with input as {"interfaces": interfaces}
}

addressed := {"type": "efa-only", "ipSettings": true}

test_reported_once if fields([{"type": "efa"}, addressed, addressed]) == {"interfaces[1].ipSettings"}

test_addresses_elsewhere_pass if fields([{"type": "efa", "ipSettings": true}, {"type": "efa-only"}]) == set()
