package catalog

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// columns lists the fields of a type's line, once for both reading and
// writing. A change here needs a new formatVersion.
func (c *codec) columns(t *InstanceType) {
	c.int("vcpus", &t.VCPUs)
	c.int("cores", &t.Cores)
	c.int("threads", &t.ThreadsPerCore)
	c.int("mib", &t.MemoryMiB)
	list(c, "architectures", &t.Architectures)
	c.string("cpu", &t.CPUManufacturer)
	c.float("ghz", &t.ClockGHz)
	c.string("hypervisor", &t.Hypervisor)
	c.bool("metal", &t.BareMetal)
	c.bool("burstable", &t.Burstable)
	c.bool("current", &t.CurrentGeneration)
	c.bool("hibernation", &t.Hibernation)
	c.bool("free-tier", &t.FreeTier)
	c.bool("auto-recovery", &t.AutoRecovery)
	c.bool("dedicated-hosts", &t.DedicatedHosts)
	c.bool("nested-virtualization", &t.NestedVirtualization)
	list(c, "usage-classes", &t.UsageClasses)
	list(c, "root-devices", &t.RootDeviceTypes)
	list(c, "virtualization", &t.VirtualizationTypes)
	list(c, "placement", &t.PlacementStrategies)

	c.device("gpu", &t.GPU)
	c.float("gpu-fraction", &t.GPUFraction)
	c.device("neuron", &t.Neuron)
	c.device("inference", &t.Inference)
	c.device("fpga", &t.FPGA)
	c.device("media", &t.Media)

	c.string("network", &t.Network.Performance)
	c.int("interfaces", &t.Network.Interfaces)
	c.int("ipv4-per-interface", &t.Network.IPv4PerInterface)
	c.bool("ipv6", &t.Network.IPv6)
	c.bool("ena", &t.Network.ENA)
	c.bool("encryption-in-transit", &t.Network.EncryptionInTransit)
	c.int("efa-interfaces", &t.Network.EFAInterfaces)
	c.int("default-card", &t.Network.DefaultCard)

	c.int("store-gb", &t.Storage.TotalGB)
	c.int("store-disks", &t.Storage.Disks)
	c.string("store-type", &t.Storage.DiskType)
	c.bool("store-nvme", &t.Storage.NVMe)
	c.bool("store-encrypted", &t.Storage.Encrypted)

	c.bool("ebs-optimized", &t.EBS.Optimized)
	c.bool("ebs-by-default", &t.EBS.OptimizedByDefault)
	c.bool("ebs-nvme", &t.EBS.NVMe)
	c.bool("ebs-encryption", &t.EBS.Encryption)
	c.int("ebs-baseline-mbit", &t.EBS.BaselineMbps)
	c.int("ebs-maximum-mbit", &t.EBS.MaximumMbps)
	c.float("ebs-baseline-mbyte", &t.EBS.BaselineMBps)
	c.float("ebs-maximum-mbyte", &t.EBS.MaximumMBps)
	c.int("ebs-baseline-iops", &t.EBS.BaselineIOPS)
	c.int("ebs-maximum-iops", &t.EBS.MaximumIOPS)

	c.cards(&t.Network.Cards)
}

// device is one empty field for a type that has none, and otherwise four.
func (c *codec) device(name string, d *Device) {
	c.string(name, &d.Model)
	switch {
	case d.Model != "":
		c.string("manufacturer", &d.Manufacturer)
		c.int("count", &d.Count)
		c.int("mib", &d.MemoryMiB)
	case !c.writing:
		*d = Device{}
	}
}

// cards is a count, and then five fields for each card.
func (c *codec) cards(cards *[]Card) {
	count := len(*cards)
	c.int("cards", &count)
	if !c.writing {
		if count > len(c.line) {
			c.fail("cards", strconv.Itoa(count))
			return
		}
		*cards = slices.Grow((*cards)[:0], count)[:count]
	}
	for i := range *cards {
		card := &(*cards)[i]
		c.int("card-interfaces", &card.Interfaces)
		c.int("card-flexible-interfaces", &card.FlexibleInterfaces)
		c.float("card-baseline-gbit", &card.BaselineGbps)
		c.float("card-peak-gbit", &card.PeakGbps)
		c.bool("card-efa", &card.EFA)
	}
}

// decodeInto overwrites t with a row's type, and seldom allocates if t held the
// row before: it writes over the cards, and keeps each list that is the same.
func decodeInto(t *InstanceType, r row) error {
	t.Name, t.Cloud = r.name, AWS
	c := codec{line: r.fields}
	c.columns(t)
	if c.err == nil && c.next < len(c.line) {
		c.err = fmt.Errorf("unexpected fields %q", c.line[c.next:])
	}
	if c.err != nil {
		return fmt.Errorf("type %s: %w", r.name, c.err)
	}
	return nil
}

// encodeType returns the fields of a type's line, and their names.
func encodeType(t *InstanceType) (fields, names []string) {
	c := codec{writing: true}
	c.columns(t)
	return c.written, c.names
}

// codec moves values between a type and the fields of its line, in either
// direction. Zero and false are empty fields, and a line may leave out its
// last empty ones, so that it survives tools that trim trailing white space.
type codec struct {
	writing        bool
	written, names []string

	line string
	next int   // where the next field starts
	err  error // the first
}

func (c *codec) write(name, field string) {
	c.names = append(c.names, name)
	c.written = append(c.written, field)
}

func (c *codec) read() string {
	start := min(c.next, len(c.line))
	end := start
	for end < len(c.line) && c.line[end] != '\t' { // fields are so short that this beats strings.Cut
		end++
	}
	c.next = end + 1
	return c.line[start:end]
}

func (c *codec) fail(name, field string) {
	if c.err == nil {
		c.err = fmt.Errorf("%s cannot be %q", name, field)
	}
}

func (c *codec) string(name string, v *string) {
	if c.writing {
		c.write(name, *v)
		return
	}
	*v = c.read()
}

func (c *codec) bool(name string, v *bool) {
	if c.writing {
		c.write(name, unlessZero(*v, "y"))
		return
	}
	field := c.read()
	if *v = field == "y"; !*v && field != "" {
		c.fail(name, field)
	}
}

func (c *codec) int(name string, v *int) {
	if c.writing {
		c.write(name, unlessZero(*v, strconv.Itoa(*v)))
		return
	}
	*v = 0
	if field := c.read(); field != "" {
		n, err := strconv.Atoi(field)
		if err != nil || n < 0 {
			c.fail(name, field)
			return
		}
		*v = n
	}
}

func (c *codec) float(name string, v *float64) {
	if c.writing {
		c.write(name, formatFloat(*v))
		return
	}
	field := c.read()
	var ok bool
	if *v, ok = parseFloat(field); !ok {
		c.fail(name, field)
	}
}

func list[S ~string](c *codec, name string, v *[]S) {
	if c.writing {
		items := make([]string, len(*v))
		for i, item := range *v {
			items[i] = string(item)
		}
		c.write(name, strings.Join(items, ","))
		return
	}
	field := c.read()
	if spells(field, *v) {
		return
	}
	*v = nil
	for item := range strings.FieldsFuncSeq(field, func(r rune) bool { return r == ',' }) {
		*v = append(*v, S(item))
	}
	*v = slices.Clip(*v) // it may be shared, so an append must copy
}

// spells reports whether a field is the list, with commas between the items.
func spells[S ~string](field string, list []S) bool {
	for _, item := range list {
		first, rest, _ := strings.Cut(field, ",")
		if first != string(item) {
			return false
		}
		field = rest
	}
	return field == ""
}

// parseFloat takes a finite number that is not negative, or an empty field for 0.
func parseFloat(field string) (float64, bool) {
	if field == "" {
		return 0, true
	}
	v, err := strconv.ParseFloat(field, 64)
	return v, err == nil && v >= 0 && !math.IsInf(v, 0)
}

func formatFloat(v float64) string { return unlessZero(v, strconv.FormatFloat(v, 'f', -1, 64)) }

func unlessZero[T comparable](v T, field string) string {
	var zero T
	if v == zero {
		return ""
	}
	return field
}
