# The compilation database that clangd and other editors read.
.PHONY: compile-commands compile_commands.json

compile-commands: compile_commands.json ## Write compile_commands.json for clangd; it compiles nothing

compile_commands.json: | $(TEST_DEPS)
	$(call say,JSON)
	$(Q)perl mk/compile-commands.pl $(CC) $(ALL_CFLAGS) -- $(filter %.c,$(SOURCES)) >$@.part
	$(Q)mv $@.part $@

# clang-tidy reads the database as clangd does, and finds this file's headers only through it.
.PHONY: check-compile-commands
lint: check-compile-commands

check-compile-commands: compile_commands.json
	@clang-tidy --quiet -p . harness/base/json.c 2>/dev/null
