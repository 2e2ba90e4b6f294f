package rules

import (
	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/nodegroup"
)

func bootRules() []Rule {
	return []Rule{
		{ID: ruleid.CgroupDriverMismatch, Severity: nodegroup.Error},
		{ID: ruleid.CgroupDriverCgroupfs, Severity: nodegroup.Warning},
		{ID: ruleid.DockerRuntimeRemoved, Severity: nodegroup.Error},
		{ID: ruleid.DockerDaemonJSONOverwritten, Severity: nodegroup.Error},
		{ID: ruleid.UserDataFormat, Severity: nodegroup.Error},
		{ID: ruleid.CustomAMINoBootstrap, Severity: nodegroup.Error},
		{ID: ruleid.MaxPodsExceedsIPs, Severity: nodegroup.Note},
	}
}
