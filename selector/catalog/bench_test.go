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
