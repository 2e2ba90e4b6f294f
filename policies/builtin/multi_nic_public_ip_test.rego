package nodefit.rules.multi_nic_public_ip_test

import data.nodefit.rules.multi_nic_public_ip

fields(interfaces) := {finding.field | some finding in found} if {
	found := multi_nic_public_ip.findings with input as {"interfaces": interfaces}
}

public := {"type": "efa", "publicIp": true}

private := {"type": "efa", "publicIp": false}

test_two_addressed_interfaces if fields([private, public]) == {"interfaces[1].publicIp"}

test_a_lone_interface_passes if fields([public]) == set()

test_false_everywhere_passes if fields([private, private]) == set()

test_efa_only_does_not_count if fields([public, {"type": "efa-only"}]) == set()

test_an_unknown_type_does_not_count if fields([public, {"device": 1}]) == set()
