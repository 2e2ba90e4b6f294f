package catalog

import (
	"fmt"
	"math"
	"slices"
)

// gceSeries is a GCE machine series. The figures are Google's published ones.
type gceSeries struct {
	name  string
	arch  Arch   // "" for x86_64
	cpu   string // manufacturer; "" where it depends on the zone
	disks bootDisks
	types []gceType
}

// gceType is a predefined type, less the series at the start of its name.
type gceType struct {
	size       string
	vcpus      int
	gib        float64
	sharedCore bool
	gpu        Device
	gpuShare   float64
	tpus       int
}

// bootDisks holds what is verified about a series. A disk type in neither list is not known.
type bootDisks struct{ boots, refuses []string }

func gceSeriesTable() []gceSeries {
	var (
		persistent    = bootDisks{boots: []string{"pd-balanced", "pd-ssd", "pd-standard"}}
		notStandard   = bootDisks{boots: []string{"pd-balanced", "pd-ssd", "hyperdisk-balanced"}, refuses: []string{"pd-standard"}}
		hyperdiskOnly = bootDisks{boots: []string{"hyperdisk-balanced"}, refuses: []string{"pd-standard", "pd-balanced", "pd-ssd", "pd-extreme"}}
	)
	return slices.Concat(
		generalPurposeSeries(persistent, hyperdiskOnly),
		computeSeries(persistent, notStandard, hyperdiskOnly),
		memoryAndStorageSeries(),
		acceleratorSeries(persistent),
	)
}

func generalPurposeSeries(persistent, hyperdiskOnly bootDisks) []gceSeries {
	n1 := []int{2, 4, 8, 16, 32, 64, 96}
	n2 := []int{2, 4, 8, 16, 32, 48, 64, 80, 96}
	return []gceSeries{
		{name: "f1", cpu: "Intel", disks: persistent, types: sharedCore("micro", 1, 0.6)},
		{name: "g1", cpu: "Intel", disks: persistent, types: sharedCore("small", 1, 1.7)},
		{name: "e2", disks: persistent, types: slices.Concat(
			sharedCore("micro", 2, 1), sharedCore("small", 2, 2), sharedCore("medium", 2, 4),
			scaled("standard", 4, 2, 4, 8, 16, 32), scaled("highmem", 8, 2, 4, 8, 16), scaled("highcpu", 1, 2, 4, 8, 16, 32),
		)},
		{name: "n1", cpu: "Intel", disks: persistent, types: slices.Concat(
			scaled("standard", 3.75, 1), scaled("standard", 3.75, n1...), scaled("highmem", 6.5, n1...), scaled("highcpu", 0.9, n1...),
			m1Types(), // under their first names
		)},
		{name: "n2", cpu: "Intel", disks: persistent, types: slices.Concat(
			threeShapes(4, 8, 1, n2...), scaled("standard", 4, 128), sized("highmem-128", 128, 864),
		)},
		{name: "n2d", cpu: "AMD", disks: persistent, types: slices.Concat(
			threeShapes(4, 8, 1, n2...), scaled("standard", 4, 128, 224), scaled("highcpu", 1, 128, 224),
		)},
		{name: "n4", cpu: "Intel", disks: hyperdiskOnly, types: threeShapes(4, 8, 2, 2, 4, 8, 16, 32, 48, 64, 80)},
		{name: "n4d", cpu: "AMD", disks: hyperdiskOnly, types: threeShapes(4, 8, 2, n2...)},
		{name: "n4a", arch: ARM64, cpu: "Google", disks: hyperdiskOnly, types: threeShapes(4, 8, 2, 1, 2, 4, 8, 16, 32, 48, 64)},
		{name: "t2d", cpu: "AMD", disks: persistent, types: scaled("standard", 4, 1, 2, 4, 8, 16, 32, 48, 60)},
		{name: "t2a", arch: ARM64, cpu: "Ampere", disks: persistent, types: scaled("standard", 4, 1, 2, 4, 8, 16, 32, 48)},
	}
}

func computeSeries(persistent, notStandard, hyperdiskOnly bootDisks) []gceSeries {
	c3 := []int{4, 8, 22, 44, 88, 176}
	c3d := []int{4, 8, 16, 30, 60, 90, 180, 360}
	c4 := []int{2, 4, 8, 16, 24, 32, 48, 96, 144, 192, 288}
	c4a := []int{1, 2, 4, 8, 16, 32, 48, 64, 72}
	c4d := []int{2, 4, 8, 16, 32, 48, 64, 96, 192, 384}
	// Local SSDs come with standard and highmem types, and not with the smallest.
	withSSD := func(standard, highmem float64, vcpus ...int) []gceType {
		return suffixed("lssd", slices.Concat(scaled("standard", standard, vcpus...), scaled("highmem", highmem, vcpus...)))
	}
	return []gceSeries{
		{name: "c2", cpu: "Intel", disks: persistent, types: scaled("standard", 4, 4, 8, 16, 30, 60)},
		{name: "c2d", cpu: "AMD", disks: persistent, types: threeShapes(4, 8, 2, 2, 4, 8, 16, 32, 56, 112)},
		{name: "c3", cpu: "Intel", disks: notStandard, types: slices.Concat(
			threeShapes(4, 8, 2, c3...), suffixed("lssd", scaled("standard", 4, c3...)),
			suffixed("metal", threeShapes(4, 8, 512.0/192, 192)),
		)},
		{name: "c3d", cpu: "AMD", disks: notStandard, types: slices.Concat(
			threeShapes(4, 8, 2, c3d[:3]...), threeShapes(4, 8, 59.0/30, c3d[3:]...), withSSD(4, 8, c3d[1:]...),
		)},
		{name: "c4", cpu: "Intel", disks: hyperdiskOnly, types: wholeGiB(
			threeShapes(3.75, 7.75, 2, c4...), withSSD(3.75, 7.75, c4[1:]...),
			suffixed("metal", slices.Concat(scaled("standard", 3.75, 288), scaled("highmem", 7.75, 288), withSSD(3.75, 7.75, 288))),
		)},
		{name: "c4a", arch: ARM64, cpu: "Google", disks: hyperdiskOnly, types: slices.Concat(
			threeShapes(4, 8, 2, c4a...), withSSD(4, 8, c4a[2:]...), suffixed("metal", scaled("highmem", 8, 96)),
		)},
		{name: "c4d", cpu: "AMD", disks: hyperdiskOnly, types: wholeGiB(
			threeShapes(3.875, 7.875, 1.875, c4d...), withSSD(3.875, 7.875, c4d[2:]...), suffixed("metal", threeShapes(4, 8, 2, 384)),
		)},
		{name: "c4n", cpu: "Intel", types: wholeGiB(threeShapes(3.75, 7.75, 2, 2, 4, 8, 16, 24, 48, 96, 192))},
		{name: "h3", cpu: "Intel", types: scaled("standard", 4, 88)},
		{name: "h4d", cpu: "AMD", types: slices.Concat(
			scaled("standard", 3.75, 192), scaled("highmem", 7.75, 192), suffixed("lssd", scaled("highmem", 7.75, 192)),
		)},
	}
}

func memoryAndStorageSeries() []gceSeries {
	m4 := slices.Concat(
		scaled("hypermem", 15.5, 16, 32, 64), scaled("megamem", 372.0/28, 28, 56, 112), scaled("ultramem", 744.0/28, 56, 112),
	)
	x4 := func(vcpus, tib int) []gceType {
		return sized(fmt.Sprintf("%d-%dt", vcpus, tib), vcpus, float64(tib)*1024)
	}
	return []gceSeries{
		{name: "m1", cpu: "Intel", types: m1Types()},
		{name: "m2", cpu: "Intel", types: slices.Concat(
			scaled("ultramem", 5888.0/208, 208, 416), sized("megamem-416", 416, 5888), sized("hypermem-416", 416, 8832),
			sized("ultramemx-96", 96, 600), sized("ultramem2x-96", 96, 1250),
		)},
		{name: "m3", cpu: "Intel", types: slices.Concat(scaled("megamem", 15.25, 64, 128), scaled("ultramem", 30.5, 32, 64, 128))},
		{name: "m4", cpu: "Intel", types: slices.Concat(m4, scaled("megamem", 372.0/28, 224), scaled("ultramem", 744.0/28, 224))},
		{name: "m4n", cpu: "Intel", types: m4},
		{name: "x4", cpu: "Intel", types: suffixed("metal", slices.Concat(
			x4(480, 6), x4(480, 8), x4(960, 12), x4(960, 16), x4(1440, 24), x4(1920, 32),
			scaled("megamem", 16384.0/960, 960, 1440, 1920),
		))},
		{name: "z3", cpu: "Intel", types: slices.Concat(
			scaled("highmem", 8, 88, 176),
			suffixed("standardlssd", scaled("highmem", 8, 14, 22, 44, 88, 176)),
			suffixed("highlssd", scaled("highmem", 8, 8, 16, 22, 32, 44, 88)),
			suffixed("highlssd-metal", scaled("highmem", 8, 192)),
		)},
	}
}

func m1Types() []gceType {
	return slices.Concat(scaled("ultramem", 961.0/40, 40, 80, 160), sized("megamem-96", 96, 1433.6))
}

func acceleratorSeries(persistent bootDisks) []gceSeries {
	a3Edge := perGPU("edgegpu", nvidia("nvidia-h100-80gb", 80), 26, 234, 8)
	a3Ultra := perGPU("ultragpu", nvidia("nvidia-h200-141gb", 141), 28, 369, 8)
	a100 := nvidia("nvidia-tesla-a100", 40)
	tpu := func(shape string, chips, vcpus int, gib float64) []gceType {
		return []gceType{{size: fmt.Sprintf("%s-%dt", shape, chips), vcpus: vcpus, gib: gib, tpus: chips}}
	}
	v5e := slices.Concat(tpu("hightpu", 1, 24, 48), tpu("hightpu", 4, 112, 192), tpu("hightpu", 8, 224, 384))
	return []gceSeries{
		{name: "g2", cpu: "Intel", disks: bootDisks{boots: []string{"pd-balanced", "pd-ssd"}}, types: withGPUs(
			nvidia("nvidia-l4", 24), scaled("standard", 4, 4, 8, 12, 16, 24, 32, 48, 96), 1, 1, 1, 1, 2, 1, 4, 8,
		)},
		{name: "g4", cpu: "AMD", disks: bootDisks{boots: []string{"hyperdisk-balanced"}}, types: withGPUs(
			nvidia("nvidia-rtx-pro-6000", 96), wholeGiB(scaled("standard", 3.75, 6, 12, 24, 48, 96, 192, 384)), 0.125, 0.25, 0.5, 1, 2, 4, 8,
		)},
		{name: "a2", cpu: "Intel", disks: persistent, types: slices.Concat(
			perGPU("highgpu", a100, 12, 85, 1, 2, 4, 8), perGPU("megagpu", a100, 6, 85, 16),
			perGPU("ultragpu", nvidia("nvidia-a100-80gb", 80), 12, 170, 1, 2, 4, 8),
		)},
		{name: "a3", cpu: "Intel", disks: bootDisks{boots: []string{"hyperdisk-balanced", "pd-balanced", "pd-ssd"}, refuses: []string{"pd-standard"}}, types: slices.Concat(
			perGPU("highgpu", nvidia("nvidia-h100-80gb", 80), 26, 234, 1, 2, 4, 8),
			perGPU("megagpu", nvidia("nvidia-h100-mega-80gb", 80), 26, 234, 8),
			a3Edge, suffixed("nolssd", a3Edge), a3Ultra, suffixed("nolssd", a3Ultra),
		)},
		{name: "a4", cpu: "Intel", types: perGPU("highgpu", nvidia("nvidia-b200", 180), 28, 496, 8)},
		{name: "a4x", arch: ARM64, cpu: "NVIDIA", types: slices.Concat(
			perGPU("highgpu", nvidia("nvidia-gb200", 186), 35, 221, 4),
			suffixed("metal", perGPU("maxgpu", nvidia("nvidia-gb300", 279), 36, 240, 4)),
		)},
		{name: "ct3", types: tpu("hightpu", 4, 96, 340)},
		{name: "ct3p", types: tpu("hightpu", 4, 48, 340)},
		{name: "ct5l", types: v5e},
		{name: "ct5lp", types: v5e},
		{name: "ct5p", types: tpu("hightpu", 4, 208, 448)},
		{name: "ct6e", types: slices.Concat(tpu("standard", 1, 44, 176), tpu("standard", 4, 180, 720), tpu("standard", 8, 360, 1440))},
		{name: "tpu7x", types: slices.Concat(tpu("standard", 1, 56, 240), tpu("standard", 4, 224, 960))},
	}
}

func sized(size string, vcpus int, gib float64) []gceType {
	return []gceType{{size: size, vcpus: vcpus, gib: gib}}
}

func sharedCore(size string, vcpus int, gib float64) []gceType {
	return []gceType{{size: size, vcpus: vcpus, gib: gib, sharedCore: true}}
}

// scaled returns the types "<shape>-<vCPUs>", whose memory grows with their vCPUs.
func scaled(shape string, gibPerVCPU float64, vcpus ...int) []gceType {
	types := make([]gceType, len(vcpus))
	for i, n := range vcpus {
		types[i] = gceType{size: fmt.Sprintf("%s-%d", shape, n), vcpus: n, gib: gibPerVCPU * float64(n)}
	}
	return types
}

func threeShapes(standard, highmem, highcpu float64, vcpus ...int) []gceType {
	return slices.Concat(scaled("standard", standard, vcpus...), scaled("highmem", highmem, vcpus...), scaled("highcpu", highcpu, vcpus...))
}

func suffixed(suffix string, types []gceType) []gceType {
	types = slices.Clone(types)
	for i := range types {
		types[i].size += "-" + suffix
	}
	return types
}

// wholeGiB rounds memory down, as the newer series do for their smallest sizes.
func wholeGiB(groups ...[]gceType) []gceType {
	types := slices.Concat(groups...)
	for i := range types {
		types[i].gib = math.Floor(types[i].gib)
	}
	return types
}

func nvidia(model string, gib int) Device {
	return Device{Manufacturer: "NVIDIA", Model: model, MemoryMiB: gib * 1024}
}

// perGPU returns the types "<shape>-<GPUs>g", which get a share of the host for each GPU.
func perGPU(shape string, gpu Device, vcpus int, gib float64, counts ...int) []gceType {
	types := make([]gceType, len(counts))
	for i, n := range counts {
		gpu.Count = n
		types[i] = gceType{size: fmt.Sprintf("%s-%dg", shape, n), vcpus: vcpus * n, gib: gib * float64(n), gpu: gpu}
	}
	return types
}

// withGPUs gives each type its count of GPUs. A count below 1 is a slice of one.
func withGPUs(gpu Device, types []gceType, counts ...float64) []gceType {
	for i, count := range counts {
		types[i].gpu = gpu
		types[i].gpu.Count = int(count)
		if count < 1 {
			types[i].gpuShare = count
			types[i].gpu.MemoryMiB = int(count * float64(gpu.MemoryMiB))
		}
	}
	return types
}
