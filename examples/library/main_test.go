package main

import (
	"context"
	"log"
	"os"
)

func Example() {
	if err := report(context.Background(), os.Stdout, []string{"../eksctl"}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// p5.48xlarge has 8 GPUs and 32 network cards
	// p5e.48xlarge has 8 GPUs and 32 network cards
	// line 12: mixed-architectures in system
	// line 16: mixed-accelerators in windows-build
	// line 16: windows-gpu-instance in windows-build
}
