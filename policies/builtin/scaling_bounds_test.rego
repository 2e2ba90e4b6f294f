package nodefit.rules.scaling_bounds_test

import data.nodefit.rules.scaling_bounds

spelling := {"minSize": "min", "desiredSize": "desired", "maxSize": "max"}

fields(group) := {finding.field | some finding in findings(group)}

findings(group) := found if {
	whole := object.union({"kind": "managed", "set": ["minSize", "desiredSize", "maxSize"], "spelling": spelling}, group)
	found := scaling_bounds.findings with input as whole
}

test_ordered_sizes_pass if fields({"minSize": 0, "desiredSize": 0, "maxSize": 1}) == set()

test_reversed_bounds_are_one_finding if fields({"minSize": 5, "desiredSize": 4, "maxSize": 3}) == {"minSize"}

test_desired_above_max if fields({"minSize": 1, "desiredSize": 4, "maxSize": 3}) == {"desiredSize"}

test_desired_below_min if fields({"minSize": 2, "desiredSize": 1, "maxSize": 3}) == {"minSize"}

test_two_known_sizes_are_enough if fields({"desiredSize": 4, "maxSize": 3}) == {"desiredSize"}

test_negative_size if fields({"minSize": -1, "maxSize": 3}) == {"minSize"}

test_a_default_that_follows_it_is_no_second_fault if {
	fields({"minSize": -1, "desiredSize": -1, "maxSize": 3, "set": ["minSize"]}) == {"minSize"}
}

test_managed_group_needs_room_for_a_node if fields({"minSize": 0, "maxSize": 0}) == {"maxSize"}

test_self_managed_group_may_be_empty if fields({"kind": "self-managed", "minSize": 0, "maxSize": 0}) == set()

test_the_written_size_is_blamed_for_a_default if {
	some finding in findings({"minSize": 2, "maxSize": 1, "set": ["maxSize"]})
	finding.field == "maxSize"
	finding.message == "the default min of 2 is above max 1, so the group will be refused"
}
