package eksapi

import "github.com/nodefit/nodefit/internal/read/change"

// What AWS does with an update, whichever tool asks for it.
const (
	Rolls       = "EKS drains and replaces the nodes in turn, and fails the update if a node is not drained in 15 minutes"
	Resizes     = "the group is resized; no node is replaced"
	Shrinks     = "the group shrinks: EKS terminates nodes without honouring disruption budgets"
	Updates     = "the running group is updated; no node is replaced"
	TagsGroup   = "the group's tags are updated; only new instances inherit them"
	GovernsOnly = "it does nothing by itself: it only governs how other changes are applied"
	StaysBehind = "the group gives no version of its own, so its nodes stay on the one that they run"
	ForcesOnly  = "it does nothing by itself: it only lets a later roll override disruption budgets"
)

// AutoScalingSettings are the fields of an Auto Scaling group, in any dialect, that change how it is run and not what it launches.
const AutoScalingSettings change.Fields = `CapacityRebalance Cooldown DefaultCooldown DefaultInstanceWarmup EnabledMetrics
	HealthCheckGracePeriod HealthCheckType InstanceMaintenancePolicy LifecycleHookSpecificationList LoadBalancerNames LoadBalancers
	MetricsCollection MetricsGranularity NewInstancesProtectedFromScaleIn NotificationConfigurations ProtectFromScaleIn
	SuspendedProcesses TargetGroupARNs TerminationPolicies`
