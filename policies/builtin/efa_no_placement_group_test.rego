package nodefit.rules.efa_no_placement_group_test

import data.nodefit.rules.efa_no_placement_group

fields(more) := {finding.field | some finding in found} if {
	found := efa_no_placement_group.findings with input as object.union({"efa": true}, more)
}

test_no_placement_group if fields({"capacity": "on-demand"}) == {"efa"}

test_no_capacity_type if fields({}) == {"efa"}

test_a_placement_group_passes if fields({"placementGroup": true}) == set()

test_a_reservation_passes if fields({"capacityReservation": true}) == set()

test_a_capacity_block_passes if fields({"capacity": "capacity-block"}) == set()
