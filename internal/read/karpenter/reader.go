// Package karpenter reads node groups.
package karpenter

import "github.com/nodefit/nodefit/internal/read"

// Reader is the tool's [read.Reader].
type Reader struct{}

// Claims implements [read.Reader].
func (Reader) Claims(read.Candidate) bool { return false }

// Read implements [read.Reader].
func (Reader) Read(*read.Input, []read.Candidate) read.Result { return read.Result{} }
