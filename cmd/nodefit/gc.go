package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// leastGarbage is how much may pile up between collections. A commit hook makes less, and so never collects.
	leastGarbage = 32 << 20
	// leastPercent keeps the peak of a large run near what it holds, where Go's default would double it.
	leastPercent = 40
	// smallestHeap is the size from which the runtime reckons its first target.
	smallestHeap = 4 << 20
)

// paceGarbageCollection sets the collector's target anew after each collection, unless GOGC does.
func paceGarbageCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(100 * leastGarbage / smallestHeap)
	afterNextCollection(adjustPace)
}

func adjustPace() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(leastPercent, int(100*leastGarbage/max(live[0].Value.Uint64(), smallestHeap))))
	afterNextCollection(adjustPace)
}

func afterNextCollection(do func()) {
	runtime.AddCleanup(new(*byte), func(do func()) { do() }, do)
}
