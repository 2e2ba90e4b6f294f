package selector

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

const (
	mibPerGiB = 1024
	mibPerTiB = 1024 * 1024

	maxSizeDecimals = 3
)

// ParseSize returns the MiB in a size such as "16", "1.5 TiB" or "512mb", as
// ec2-instance-selector and eksctl read it: every unit is binary, in any case,
// a bare number is GiB, and the result is cut to whole MiB.
func ParseSize(text string) (int, error) {
	lower := strings.ToLower(strings.TrimSpace(text))
	unit := strings.TrimLeft(lower, "0123456789.")
	whole, decimals, hasPoint := strings.Cut(strings.TrimSuffix(lower, unit), ".")
	scale, knownUnit := sizeUnit(strings.TrimSpace(unit))
	amount, err := strconv.ParseFloat(whole+"."+decimals, 64)

	switch {
	case err != nil || whole == "" || hasPoint && decimals == "" || !knownUnit:
		return 0, fmt.Errorf("%q is not a size such as 16, 0.5GiB or 512MiB", text)
	case len(decimals) > maxSizeDecimals:
		return 0, fmt.Errorf("%q has more than %d decimals", text, maxSizeDecimals)
	case scale == 1 && amount != math.Trunc(amount):
		return 0, fmt.Errorf("%q is not a whole number of MiB", text)
	case amount*scale > math.MaxInt32:
		return 0, fmt.Errorf("%q is too large", text)
	}
	return int(amount * scale), nil
}

func sizeUnit(unit string) (mib float64, ok bool) {
	switch unit {
	case "m", "mi", "mb", "mib":
		return 1, true
	case "", "g", "gi", "gb", "gib":
		return mibPerGiB, true
	case "t", "ti", "tb", "tib":
		return mibPerTiB, true
	}
	return 0, false
}

// FormatSize writes MiB so that [ParseSize] reads them back: "3.75GiB", but "1740MiB".
func FormatSize(mib float64) string {
	// Eighths of a GiB are what three decimals hold exactly.
	if mib >= mibPerGiB && math.Mod(mib, mibPerGiB/8) == 0 {
		return formatNumber(mib/mibPerGiB) + "GiB"
	}
	return formatNumber(mib) + "MiB"
}
