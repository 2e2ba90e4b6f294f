package rules

func bootRules() []Rule { return nil }
