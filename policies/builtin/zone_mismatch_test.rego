package nodefit.rules.zone_mismatch_test

import data.nodefit.rules.zone_mismatch

fields(region, zone) := {finding.field | some finding in found} if {
	found := zone_mismatch.findings with input as {"region": region, "zones": [zone]}
}

test_inside[zone] if {
	some zone, region in {
		"us-east-1a": "us-east-1",
		"us-west-2-lax-1a": "us-west-2",
		"us-east-1-wl1-bos-wlz-1": "us-east-1",
		"us-gov-west-1a": "us-gov-west-1",
		"us-test-1a": "us-test-1",
		"us-central1-a": "us-central1",
		"apse2-az1": "ap-southeast-2",
		"usw2-lax1-az1": "us-west-2",
		"usgw1-az1": "us-gov-west-1",
		"not a zone": "us-east-1",
	}
	fields(region, zone) == set()
}

test_outside[zone] if {
	some zone, region in {
		"us-east-2a": "us-east-1",
		"europe-west10-a": "europe-west1",
		"apse1-az1": "ap-south-1",
	}
	fields(region, zone) == {"zones[0]"}
}
