#!/bin/sh
# Writes the release archives and their checksums to dist/. `make dist` calls it:
#
#     tools/dist.sh VERSION LDFLAGS
#
# PLATFORMS narrows the list of targets.
set -eu
cd "$(dirname "$0")/.."
version=$1 ldflags=$2
export CGO_ENABLED=0

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
rm -rf dist
mkdir dist "$stage/completions"
go build -ldflags "$ldflags" -o "$stage/host" ./cmd/nodefit
for shell in bash zsh fish powershell; do
	"$stage/host" completion "$shell" >"$stage/completions/nodefit.$shell"
done

# licences copies those of Go and of each module that is linked for the platform.
licences() {
	{
		echo "go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/nodefit | sort -u
	} | while read -r module dir; do
		mkdir -p "$1/$module"
		find "$dir/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) \
			-exec install -m 644 {} "$1/$module/" \;
	done
}

for platform in ${PLATFORMS:-linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64}; do
	export GOOS="${platform%/*}" GOARCH="${platform#*/}"
	name="nodefit_${version}_${GOOS}_${GOARCH}"
	echo "$name"
	mkdir "$stage/$name"
	go build -trimpath -ldflags "$ldflags" -o "$stage/$name/" ./cmd/nodefit
	cp -R LICENSE NOTICE README.md "$stage/completions" "$stage/$name/"
	licences "$stage/$name/licenses"
	if [ "$GOOS" = windows ]; then
		(cd "$stage" && zip -qr - "$name") >"dist/$name.zip"
	else
		tar -C "$stage" -czf "dist/$name.tar.gz" "$name"
	fi
done

cd dist
if command -v sha256sum >/dev/null; then sha256sum nodefit_*; else shasum -a 256 nodefit_*; fi >checksums.txt
