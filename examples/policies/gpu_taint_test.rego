package nodefit.rules.gpu_taint_test

import data.nodefit.rules.gpu_taint

gpu_group := {"hardware": [{"name": "g6.xlarge", "gpus": 1}], "spelling": {"taints": "taints"}}

test_an_untainted_gpu_group if {
	count(gpu_taint.findings) == 1 with input as gpu_group
}

test_a_tainted_one_passes if {
	taints := [{"key": "nvidia.com/gpu", "effect": "NO_SCHEDULE"}]
	count(gpu_taint.findings) == 0 with input as object.union(gpu_group, {"taints": taints})
}

test_a_plain_group_passes if {
	group := object.union(gpu_group, {"hardware": [{"name": "m7i.large", "gpus": 0}]})
	count(gpu_taint.findings) == 0 with input as group
}
