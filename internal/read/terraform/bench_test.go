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

// BenchmarkGroups reads one call with many groups.
func BenchmarkGroups(b *testing.B) {
	for _, count := range []int{1000, 10000} {
		var groups strings.Builder
		for i := range count {
			fmt.Fprintf(&groups, "g%d = {\n  instance_types = [\"m7i.large\"]\n  max_size = 4\n  disk_size = 50\n}\n", i)
		}
		root := files{"main.tf": eks("~> 20.0", "eks_managed_node_groups = {\n"+groups.String()+"}")}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if found := readAll(root).Groups; len(found) != count {
					b.Fatalf("got %d groups", len(found))
				}
			}
		})
	}
}
