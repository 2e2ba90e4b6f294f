package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestWalkThrough takes the steps that the page on change impact shows, and wants the output that it shows.
func TestWalkThrough(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	const path = "../../docs/change-impact.md"
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "\n## Walk-through")
	section, _, _ = strings.Cut(section, "\n## ")

	dir := t.TempDir()
	run := func(command string) string {
		words := strings.Fields(command)
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", command, err, out)
		}
		return string(out)
	}
	run("git init")

	manifest, shown, updated := "", 0, string(page)
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)```").FindAllStringSubmatch(section, -1) {
		switch language, text := block[1], block[2]; language {
		case "yaml":
			manifest = text
		case "diff":
			run("git add .")
			run("git -c user.name=test -c user.email=test@example.com commit -m step")
			sides := map[byte]string{}
			for line := range strings.Lines(text) {
				sides[line[0]] += line[1:]
			}
			manifest = strings.Replace(manifest, sides['-'], sides['+'], 1)
		case "console":
			command, want, _ := strings.Cut(strings.TrimPrefix(text, "$ "), "\n")
			if got := run(command); got != want && !*update {
				t.Errorf("%s printed\n%s\nand the page shows\n%s", command, got, want)
			} else {
				updated = strings.Replace(updated, block[0], "```console\n$ "+command+"\n"+got+"```", 1)
			}
			shown++
		}
		if err := os.WriteFile(filepath.Join(dir, "nodes.yaml"), []byte(manifest), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if shown != 2 {
		t.Errorf("the page shows %d steps, want the resize and the new image", shown)
	}
	if *update {
		if err := os.WriteFile(path, []byte(updated), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}
