# The compilation database that clangd and other editors read.
.PHONY: compile-commands compile_commands.json

compile-commands: compile_commands.json ## Write compile_commands.json for clangd; it compiles nothing

compile_commands.json: | $(TEST_DEPS)
	$(call say,JSON)
	$(Q)perl mk/compile-commands.pl $(CC) $(ALL_CFLAGS) -- $(filter %.c,$(SOURCES)) >$@.part
	$(Q)mv $@.part $@
