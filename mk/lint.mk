# Formatting, static analysis and types.

C_FILES = $(shell find $(wildcard src platform tests examples host tools) -name '*.[ch]')

.PHONY: lint format
lint: setup ## check formatting, clang-tidy, ruff and mypy
	$(call need,clang-format:clang-format clang-tidy:clang-tidy)
	@clang-format --dry-run --Werror $(C_FILES)
	@$(VENV)/bin/ruff format --check --quiet
	@$(VENV)/bin/ruff check --quiet
	@$(VENV)/bin/mypy

format: $(TOOL) ## format all C and Python
	@clang-format -i $(C_FILES)
	@$(VENV)/bin/ruff format --quiet
