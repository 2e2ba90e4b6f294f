// This program uses nodefit as a library: it picks instance types, and lints the paths that it is given.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/nodefit/nodefit/lint"
	"github.com/nodefit/nodefit/selector"
	"github.com/nodefit/nodefit/selector/catalog"
)

func main() {
	if err := report(context.Background(), os.Stdout, os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func report(ctx context.Context, w io.Writer, paths []string) error {
	ec2 := catalog.Embedded()
	for _, t := range selector.Select(ec2.All(), selector.GPUs.Exactly(8), selector.NetworkCards.Exactly(32)) {
		fmt.Fprintln(w, t.Name, "has 8 GPUs and 32 network cards")
	}

	result, err := lint.Run(ctx, paths, lint.Options{})
	if err != nil {
		return err
	}
	for _, finding := range result.Findings {
		fmt.Fprintf(w, "line %d: %s in %s\n", finding.Line, finding.Rule, finding.Group)
	}
	return nil
}
