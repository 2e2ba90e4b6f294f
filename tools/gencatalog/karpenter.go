package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"

	"github.com/nodefit/nodefit/selector/catalog"
)

const (
	karpenterModule  = "github.com/aws/karpenter-provider-aws"
	karpenterVersion = "v1.14.0"
	karpenterSum     = "h1:QVQ947vQKzxM87aDbpZBtUnlVRVcU75c/RMlgVyX7nc="
	karpenterTable   = "pkg/providers/pricing/zz_generated.pricing_aws.go"
)

// karpenterPrices reads InitialOnDemandPricesAWS from the module's source.
// Importing it would compile much of Kubernetes, and lose the table's date.
func karpenterPrices(ctx context.Context) (catalog.PriceSheet, error) {
	download := exec.CommandContext(ctx, "go", "mod", "download", "-json", karpenterModule+"@"+karpenterVersion)
	download.Dir = os.TempDir() // outside any module, whose go.sum would gain a line
	download.Stderr = os.Stderr
	output, err := download.Output()
	if err != nil {
		return catalog.PriceSheet{}, fmt.Errorf("download %s: %w\n%s", karpenterModule, err, output)
	}
	var module struct{ Dir, Sum string }
	if err := json.Unmarshal(output, &module); err != nil {
		return catalog.PriceSheet{}, err
	}
	if module.Sum != karpenterSum {
		return catalog.PriceSheet{}, fmt.Errorf("%s has checksum %s, not %s", karpenterModule, module.Sum, karpenterSum)
	}
	source, err := os.ReadFile(filepath.Join(module.Dir, karpenterTable))
	if err != nil {
		return catalog.PriceSheet{}, err
	}
	return parsePrices(source)
}

var generatedAt = regexp.MustCompile(`// generated at (\d{4}-\d\d-\d\d)T\S+ for ` + catalog.ReferenceRegion + `\n`)

func parsePrices(source []byte) (catalog.PriceSheet, error) {
	date := generatedAt.FindSubmatch(source)
	if date == nil {
		return catalog.PriceSheet{}, errors.New("the price table does not say when, and for which region, it was generated")
	}
	file, err := parser.ParseFile(token.NewFileSet(), karpenterTable, source, 0)
	if err != nil {
		return catalog.PriceSheet{}, err
	}
	sheet := catalog.PriceSheet{Date: string(date[1]), Hourly: map[string]float64{}}
	for node := range ast.Preorder(file) {
		region, ok := node.(*ast.KeyValueExpr)
		if !ok || literal(region.Key) != catalog.ReferenceRegion {
			continue
		}
		for node := range ast.Preorder(region.Value) {
			if entry, ok := node.(*ast.KeyValueExpr); ok {
				if sheet.Hourly[literal(entry.Key)], err = strconv.ParseFloat(literal(entry.Value), 64); err != nil {
					return catalog.PriceSheet{}, fmt.Errorf("the price of %s: %w", literal(entry.Key), err)
				}
			}
		}
	}
	if len(sheet.Hourly) == 0 {
		return catalog.PriceSheet{}, errors.New("the price table is empty")
	}
	return sheet, nil
}

// literal returns the text of a number or string literal, and "" for anything else.
func literal(expr ast.Expr) string {
	lit, ok := expr.(*ast.BasicLit)
	if !ok {
		return ""
	}
	if text, err := strconv.Unquote(lit.Value); err == nil {
		return text
	}
	return lit.Value
}
