# The targets that need Docker. See docs/deployment.md.
export PLEIAD_IMAGE ?= pleiad
CPU ?= $(shell node -p process.arch)

IMAGE_CONTEXT = .cache/image-$(CPU)
COMPOSE := docker compose --file deploy/compose.yaml

.PHONY: image-context image up down test-containers

image-context: build
	@node scripts/stage-image.js $(IMAGE_CONTEXT) $(CPU)

image: image-context
	docker build --platform linux/$(CPU:x64=amd64) $(NODE_IMAGE:%=--build-arg NODE_IMAGE=%) \
		--tag $(PLEIAD_IMAGE) --file deploy/Dockerfile $(IMAGE_CONTEXT)

up: image deploy/.env
	$(COMPOSE) up --wait
	@echo "REST is on http://$$($(COMPOSE) port gateway 9200), and gRPC on $$($(COMPOSE) port coordinator 9300)."
	@echo "The user is elastic, and the password is PLEIAD_PASSWORD in deploy/.env."

down: deploy/.env
	$(COMPOSE) down $(ARGS)

test-containers: image
	$(BIN)/vitest run --config test/containers/vitest.config.js $(ARGS)

deploy/.env deploy/kubernetes/.env:
	@node scripts/make-secrets.js $@
