package plan

import "github.com/nodefit/nodefit/internal/read"

func Sniff(string) bool                         { return false }
func Read(in *read.Input, p string) read.Result { return read.Result{} }
