package nodefit.rules.cost_ceiling_test

import data.nodefit.rules.cost_ceiling

help(size) := {finding.help | some finding in found} if {
	found := cost_ceiling.findings with input as {
		"maxSize": size,
		"prices": {"m7i.large": 0.1008, "g6.2xlarge": 0.9776},
		"spelling": {"maxSize": "max_size"},
	}
}

test_under_the_ceiling if help(14) == set()

test_the_dearest_type_counts if help(15) == {"lower max_size to 14, or use smaller types"}
