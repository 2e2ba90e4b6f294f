package nodefit.rules.too_many_instance_types_test

import data.nodefit.rules.too_many_instance_types

verdicts(total, written) := {[finding.field, object.get(finding, "severity", "error")] | some finding in found} if {
	found := too_many_instance_types.findings with input as {
		"instanceTypes": [sprintf("m%d.large", [n]) | some n in numbers.range(1, total)],
		"set": written,
		"spelling": {"instanceTypes": "instanceTypes", "selection": "instanceSelector"},
	}
}

test_twenty_pass if verdicts(20, []) == set()

test_twenty_one_get_a_note if verdicts(21, []) == {["instanceTypes", "note"]}

test_forty_get_a_note if verdicts(40, []) == {["instanceTypes", "note"]}

test_forty_one_are_an_error if verdicts(41, []) == {["instanceTypes", "error"]}

test_a_selector_is_blamed_for_its_matches if verdicts(41, ["selection"]) == {["selection", "error"]}
