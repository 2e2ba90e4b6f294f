package kube

import "strings"

// Series joins words as prose does: "a, b or c".
func Series(words []string, conjunction string) string {
	last := len(words) - 1
	if last < 1 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Conflict is the clause for terms that no instance type meets together.
func Conflict(terms []string) string {
	last := len(terms) - 1
	if last == 0 {
		return "none has " + terms[0]
	}
	return terms[last] + " conflicts with " + Series(terms[:last], "and")
}
