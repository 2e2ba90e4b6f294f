package rules

import "slices"

// Builtin returns the rules that are written in Go.
func Builtin() []Rule {
	all := slices.Concat(bootRules(), statedRules(), []Rule{
		acceleratorAMIMismatch(),
		acceleratorUnsupportedMachine(),
		amiArchMismatch(),
		amiUnsupportedVersion(),
		bootDiskTypeUnsupported(),
		duplicateName(),
		efaTooManyInterfaces(),
		efaUnsupportedInstance(),
		gpuNeedsAcceleratedAMI(),
		instanceTypeNotOffered(),
		instanceTypeUnsupported(),
		machineTypeWrongCloud(),
		mixedAccelerators(),
		mixedArchitectures(),
		mixedInstanceShapes(),
		networkCardIndex(),
		restrictedNodeLabel(),
		rootDeviceName(),
		selectorNoMatch(),
		unknownAMIType(),
		unknownInstanceType(),
		windowsGPUInstance(),
	})
	for i := range all {
		all[i].Engine = Go
	}
	return all
}
