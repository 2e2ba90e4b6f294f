package nodefit.rules.efa_only_primary_test

import data.nodefit.rules.efa_only_primary

fields(interfaces) := {finding.field | some finding in found} if {
	found := efa_only_primary.findings with input as {"interfaces": interfaces}
}

test_primary_anywhere_in_the_list if {
	interfaces := [{"type": "efa", "card": 1, "device": 0}, {"type": "efa-only", "card": 0, "device": 0}]
	fields(interfaces) == {"interfaces[1].type"}
}

test_other_slots_pass if {
	fields([{"type": "efa-only", "card": 0, "device": 1}, {"type": "efa-only", "card": 1, "device": 0}]) == set()
}

test_an_unknown_index_passes if fields([{"type": "efa-only", "device": 0}]) == set()
