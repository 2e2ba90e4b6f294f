package nodefit.rules.allowed_families_test

import data.nodefit.rules.allowed_families

fields(types) := {finding.field | some finding in found} if {
	found := allowed_families.findings with input as {"cloud": "aws", "kind": "managed", "instanceTypes": types}
}

test_approved_families_pass if fields(["m7i.large", "c7g.xlarge"]) == set()

test_the_finding_is_at_the_odd_type if fields(["m7i.large", "m4.large"]) == {"instanceTypes[1]"}
