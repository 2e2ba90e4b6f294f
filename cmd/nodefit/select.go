package main

import "github.com/spf13/cobra"

func newSelectCommand() *cobra.Command { return &cobra.Command{Use: "select"} }
