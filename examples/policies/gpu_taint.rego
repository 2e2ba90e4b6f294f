# METADATA
# title: GPU groups are tainted
# description: Without a taint, ordinary pods settle on GPU nodes and keep them from scaling down.
# custom:
#   severity: error
#   when:
#     kind: {in: [managed, self-managed]}
package nodefit.rules.gpu_taint

findings contains finding if {
	some i, machine in input.hardware
	machine.gpus > 0
	not tainted
	finding := {
		"field": sprintf("instanceTypes[%d]", [i]),
		"message": sprintf("%s has GPUs, and nothing keeps other pods off it", [machine.name]),
		"help": sprintf("add nvidia.com/gpu to %s", [input.spelling.taints]),
	}
}

tainted if {
	some taint in input.taints
	taint.key == "nvidia.com/gpu"
	taint.effect in {"NoSchedule", "NO_SCHEDULE"}
}
