package terraform_test

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkRoots reads 50 roots, each of a module call among 200 lines of other resources.
func BenchmarkRoots(b *testing.B) {
	var others strings.Builder
	for i := range 40 {
		fmt.Fprintf(&others, "resource \"aws_s3_bucket\" \"b%d\" {\n  bucket = \"${local.name}-%[1]d\"\n  tags   = local.tags\n}\n\n", i)
	}
	repository := files{}
	for i := range 50 {
		repository[fmt.Sprintf("root%d/main.tf", i)] = managed("~> 21.0", arm) + others.String()
	}
	for b.Loop() {
		if groups := readAll(repository).Groups; len(groups) != len(repository) {
			b.Fatalf("got %d groups", len(groups))
		}
	}
}
