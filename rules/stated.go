package rules

import (
	"github.com/nodefit/nodefit/internal/ruleid"
	"github.com/nodefit/nodefit/nodegroup"
)

func statedRules() []Rule {
	return []Rule{
		{ID: ruleid.SettingIgnored, Severity: nodegroup.Error},
		{ID: ruleid.SettingRefused, Severity: nodegroup.Error},
		{ID: ruleid.UnknownField, Severity: nodegroup.Error},
		{ID: ruleid.MissingField, Severity: nodegroup.Error},
		{ID: ruleid.InvalidFieldValue, Severity: nodegroup.Error},
		{ID: ruleid.UnusedSuppression, Severity: nodegroup.Note},
	}
}
