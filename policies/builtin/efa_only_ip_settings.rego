# METADATA
# title: IP settings on an efa-only interface
# description: |
#   An `efa-only` interface carries no IP traffic, so EC2 refuses addresses, address counts and prefixes on it.
#   Move them to an `interface` or `efa` one.
# related_resources:
#   - https://docs.aws.amazon.com/AWSEC2/latest/APIReference/API_LaunchTemplateInstanceNetworkInterfaceSpecificationRequest.html
# custom:
#   severity: error
#   when:
#     efa: {}
#   partial: [interfaces]
#   example:
#     file: main.tf
#     head: |
#       module "eks" {
#         source  = "terraform-aws-modules/eks/aws"
#         version = "~> 21.0"
#         name    = "demo"
#
#         eks_managed_node_groups = {
#           apps = {
#     bad: |2
#             instance_types = ["c6in.32xlarge"]
#             network_interfaces = [
#               { interface_type = "interface", device_index = 0 },
#               { interface_type = "efa-only", device_index = 1, ipv4_prefix_count = 1 },
#             ]
#           }
#         }
#       }
#     good: |2
#             instance_types = ["c6in.32xlarge"]
#             network_interfaces = [
#               { interface_type = "interface", device_index = 0, ipv4_prefix_count = 1 },
#               { interface_type = "efa-only", device_index = 1 },
#             ]
#           }
#         }
#       }
package nodefit.rules.efa_only_ip_settings

offenders := [i |
	some i, nic in input.interfaces
	nic.type == "efa-only"
	nic.ipSettings
]

findings contains finding if {
	finding := {
		"field": sprintf("interfaces[%d].ipSettings", [offenders[0]]),
		"message": "EC2 will refuse addresses or prefixes on an efa-only interface, which carries no IP traffic",
		"help": "remove them from each efa-only interface",
	}
}
