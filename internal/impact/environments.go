package impact

import (
	"encoding/json"
)

// mergeEnvironments keeps the groups that change, once where they change alike in all environments, and counts the others.
func mergeEnvironments(pairs []pair, groups []Group) (changed []Group, unchanged int) {
	type definition struct{ scope, id string }
	type outcome struct {
		definition
		changes string
	}
	alike, changes := map[outcome]int{}, map[definition]bool{}
	outcomes := make([]outcome, len(groups))
	for i, g := range groups {
		// Change has no field that could fail to encode.
		encoded, _ := json.Marshal(g.Changes)
		outcomes[i] = outcome{definition{pairs[i].Latest().Scope, pairs[i].Latest().ID}, string(encoded)}
		if g.Cost != nil {
			outcomes[i].changes += g.Cost.String()
		}
		alike[outcomes[i]]++
		changes[outcomes[i].definition] = changes[outcomes[i].definition] || len(g.Changes) > 0
	}
	merged := map[outcome]bool{}
	for i, g := range groups {
		if len(g.Changes) == 0 || merged[outcomes[i]] {
			continue
		}
		if g.Environment != "" || pairs[i].Latest().Environment.Of > 1 {
			if merged[outcomes[i]] = alike[outcomes[i]] >= pairs[i].Latest().Environment.Of; merged[outcomes[i]] {
				g.Environment = ""
			}
		}
		changed = append(changed, g)
	}
	for _, touched := range changes {
		if !touched {
			unchanged++
		}
	}
	return changed, unchanged
}
