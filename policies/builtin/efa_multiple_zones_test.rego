package nodefit.rules.efa_multiple_zones_test

import data.nodefit.rules.efa_multiple_zones

fields(zones, written) := {finding.field | some finding in found} if {
	found := efa_multiple_zones.findings with input as {"efa": true, "zones": zones, "set": written}
}

test_two_names if fields(["us-east-1a", "us-east-1b"], ["zones"]) == {"zones"}

test_two_ids if fields(["use1-az1", "use1-az2"], ["zones"]) == {"zones"}

test_inherited_zones_are_blamed_on_the_efa if fields(["us-east-1a", "us-east-1b"], []) == {"efa"}

test_one_zone_twice_passes if fields(["us-east-1a", "us-east-1a"], ["zones"]) == set()

test_a_name_and_an_id_may_be_one_zone if fields(["us-east-1a", "use1-az2"], ["zones"]) == set()
