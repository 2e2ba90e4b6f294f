package catalog

import "testing"

func BenchmarkOpenAndLookUpOne(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		c, _ := parse(embeddedSnapshot, EmbeddedSource)
		c.Lookup("m5.large")
	}
}

func BenchmarkOpenAndDecodeAll(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		c, _ := parse(embeddedSnapshot, EmbeddedSource)
		for t := range c.All() {
			_ = t
		}
	}
}

// A file is read from disk and checked in full.
func BenchmarkOpenFile(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Open("ec2.tsv"); err != nil {
			b.Fatal(err)
		}
	}
}
