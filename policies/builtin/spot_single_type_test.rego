package nodefit.rules.spot_single_type_test

import data.nodefit.rules.spot_single_type

fields(types, written) := {finding.field | some finding in found} if {
	found := spot_single_type.findings with input as {"capacity": "spot", "instanceTypes": types, "set": written}
}

test_one_type if fields(["m5.large"], ["instanceTypes"]) == {"instanceTypes"}

test_one_type_twice if fields(["m5.large", "m5.large"], ["instanceTypes"]) == {"instanceTypes"}

test_the_default_type_is_blamed_on_the_capacity if fields(["t3.medium"], []) == {"capacity"}

test_two_types_pass if fields(["m5.large", "m5a.large"], ["instanceTypes"]) == set()
