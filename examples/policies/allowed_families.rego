# METADATA
# title: Groups use approved instance families
# description: Our savings plans cover these families. Ask the platform team before adding another.
# custom:
#   severity: error
#   partial: [instanceTypes]
package nodefit.rules.allowed_families

approved := {"c7g", "c7i", "g6", "m6i", "m7g", "m7i", "r7g", "r7i"}

findings contains finding if {
	input.cloud == "aws"
	input.kind != "pool"
	some i, name in input.instanceTypes
	not split(name, ".")[0] in approved
	finding := {
		"field": sprintf("instanceTypes[%d]", [i]),
		"message": sprintf("%s is not of an approved family", [name]),
		"help": sprintf("use one of %s", [concat(", ", approved)]),
	}
}
