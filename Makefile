# `make run ARGS="-E http.port=9201"` passes arguments on. So do test, demo, bench and soak.
ARGS ?=

BIN := node_modules/.bin
INSTALLED := node_modules/.installed
GENERATED := generated/.generated
KERNELS := dist/kernels.wasm
DESCRIPTORS := dist/api.binpb
SEAWEEDFS := $(CURDIR)/.cache/seaweedfs

.PHONY: build run test test-s3 test-console lint format cluster demo bench soak overload fuzz differential clean nats-server
.DELETE_ON_ERROR:

build: $(GENERATED) $(DESCRIPTORS) $(KERNELS)
	@npm run --silent transpile

run: build
	@exec node dist/services/host/main.js $(ARGS)

test: build nats-server
	$(BIN)/vitest run --exclude 'test/s3/**' $(ARGS)

test-s3: build
	@scripts/ensure-seaweedfs.sh "$(SEAWEEDFS)"
	PATH="$(SEAWEEDFS)/bin:$$PATH" $(BIN)/vitest run test/s3/ $(ARGS)

test-console: build
	@scripts/ensure-chromium.sh
	$(BIN)/vitest run --config test/console/vitest.config.js $(ARGS)

lint: $(GENERATED)
	$(BIN)/eslint .
	$(BIN)/prettier --check .
	$(BIN)/tsc
	$(BIN)/tsc -p services/gateway/console
	$(BIN)/buf lint

format: $(INSTALLED)
	$(BIN)/prettier --write --log-level warn .

cluster: build nats-server
	@exec node scripts/cluster.js

demo: build
	@node dist/test/bench/demo.js $(ARGS)

bench: build nats-server
	@node dist/test/bench/main.js $(ARGS)

soak: build
	@node dist/test/simulation/soak.js $(ARGS)

overload: build
	@node dist/test/overload/main.js $(ARGS)

fuzz: build
	@node dist/test/fuzz/main.js $(ARGS)

differential: build
	@node dist/test/differential/main.js $(ARGS)

include deploy/containers.mk

# Leaves data and dependencies alone.
clean:
	node scripts/clean.js

nats-server:
	@scripts/ensure-nats.sh

# The package's own `prepare` script would build everything a second time.
$(INSTALLED): package-lock.json
	@command -v node >/dev/null || { echo "Pleiad needs Node.js 20.15 or later: https://nodejs.org" >&2; exit 1; }
	npm $(if $(wildcard node_modules),install --no-save,ci) --include=dev --ignore-scripts --no-audit --no-fund
	@touch $@

$(GENERATED): $(INSTALLED) buf.gen.yaml $(shell find proto)
	@npm run --silent generate
	@touch $@

$(DESCRIPTORS): $(GENERATED)
	@npm run --silent describe

$(KERNELS): $(INSTALLED) $(shell find shared/engine/kernels/assembly)
	@npm run --silent kernels
