export CGO_ENABLED := 0

.PHONY: build test

build: ## Write bin/nodefit
	go build -ldflags '-s -w' -o bin/nodefit ./cmd/nodefit

test: ## Run the Go and Rego tests
	go test ./...
