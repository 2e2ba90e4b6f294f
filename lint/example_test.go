package lint_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nodefit/nodefit/lint"
)

func ExampleRun() {
	options := lint.Options{Stdin: []byte(`
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata: {name: demo, region: eu-west-1, version: "1.34"}
managedNodeGroups:
  - name: workers
    instanceTypes: [m7i.large, m7g.large]
`)}
	result, err := lint.Run(context.Background(), []string{"-"}, options)
	if err != nil {
		log.Fatal(err)
	}
	for _, finding := range result.Findings {
		fmt.Printf("line %d: %s in %s\n", finding.Line, finding.Rule, finding.Group)
	}
	// Output: line 7: mixed-architectures in workers
}
