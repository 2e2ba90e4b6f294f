package lint_test

import (
	"github.com/nodefit/nodefit/lint"
	"os"
	"runtime"
	"runtime/pprof"
	"testing"
)

func BenchmarkZ(b *testing.B) {
	for b.Loop() {
		r, _ := lint.Run(b.Context(), nil, lint.Options{Settings: lint.Settings{WorkDir: os.Getenv("D")}})
		if os.Getenv("H") != "" {
			runtime.GC()
			f, _ := os.Create("/tmp/lead/heap")
			pprof.WriteHeapProfile(f)
			f.Close()
		}
		runtime.KeepAlive(r)
	}
}
