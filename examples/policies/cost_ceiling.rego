# METADATA
# title: A group at full size costs at most $10,000 a month
# description: The estimate takes on-demand prices and the dearest type of the group.
# custom:
#   severity: warning
#   when:
#     maxSize: {}
package nodefit.rules.cost_ceiling

ceiling := 10000

hours_per_month := 730

findings contains finding if {
	per_node := max({price | some price in input.prices}) * hours_per_month
	monthly := round(per_node * input.maxSize)
	monthly > ceiling
	finding := {
		"field": "maxSize",
		"message": sprintf("%d nodes would cost $%d a month, above the ceiling of $%d", [input.maxSize, monthly, ceiling]),
		"help": sprintf("lower %s to %d, or use smaller types", [input.spelling.maxSize, floor(ceiling / per_node)]),
	}
}
