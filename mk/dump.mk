# The dumps and the interactive page. Their tests are in testdata/dump.

.PHONY: picture check-dumps test-facts-example lint-dump

PAGE_TOOLS := tools/page
PAGE_LINTERS := $(PAGE_TOOLS)/node_modules/.bin

picture: build ## Redraw docs/page.png, the picture of the page in the README
	$(BITOPT) dump testdata/sample.mir -o $(TARGET_DIR)/sample.html
	python3 -B $(PAGE_TOOLS)/screenshot.py $(TARGET_DIR)/sample.html docs/page.png --size 1280 640 \
	    --place 'function=unpack&register=%254&bit=2&theme=light'

check-dumps: build ## Give the JSON, DOT, MIR and remarks of each of FILES to their readers
	PATH=$(dir $(BITOPT)):$$PATH $(PAGE_TOOLS)/check-formats $(FILES)

test: test-facts-example
test-facts-example: testdata/dump/Inputs/small.mir
	cargo run --quiet --locked --example facts < $< | FileCheck-22 --check-prefix=EXAMPLE $<

$(PAGE_LINTERS): $(PAGE_TOOLS)/package-lock.json
	npm ci --prefix $(PAGE_TOOLS) --no-audit --no-fund --ignore-scripts

lint: lint-dump
lint-dump: $(PAGE_LINTERS)
	$(PAGE_LINTERS)/eslint --config $(PAGE_TOOLS)/eslint.config.mjs --max-warnings 0 bittracker/src/dump/page
	$(PAGE_LINTERS)/tsc --project $(PAGE_TOOLS)
	shellcheck $(PAGE_TOOLS)/check-formats
	ruff check --no-cache $(PAGE_TOOLS)/*.py
	ruff format --no-cache --check $(PAGE_TOOLS)/*.py
	mypy --strict --cache-dir $(TARGET_DIR)/mypy $(PAGE_TOOLS)/*.py
