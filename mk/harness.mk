# The program. All of it but main() is also an archive, which the tests link.
HARNESS_DIRS := base case device subject trial trial/* worker shrink campaign report report/merge \
                session tools/* cli pairs emu/front/source/translate
HARNESS_SOURCES := $(wildcard ref/*.c $(HARNESS_DIRS:%=harness/%/*.c))
HARNESS_OBJECTS := $(HARNESS_SOURCES:%.c=$(BUILD)/obj/%.o)
MAIN_OBJECT := $(BUILD)/obj/harness/cli/main.o
HARNESS_ARCHIVE := $(BUILD)/obj/libharness.a
HARNESS_LIBS := $(DEPS_LDFLAGS) -l:libjansson.a -l:libcsv.a -l:libxxhash.a -lm -ldl -pthread

$(BUILD)/obj/%.o: %.c mk/config.mk | $(DEPS)
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

# Making inputs is most of what a large case costs; these two gain from vectorising and unswitching.
$(BUILD)/obj/ref/philox.o $(BUILD)/obj/harness/case/recipe.o: ALL_CFLAGS += -O3

# The compiler does not list the files that the assembler embeds.
$(BUILD)/obj/harness/report/assets.o: $(wildcard harness/report/assets/*)

$(HARNESS_ARCHIVE): $(filter-out $(MAIN_OBJECT),$(HARNESS_OBJECTS))
	$(call say,AR)
	@rm -f $@
	$(Q)$(AR) rcs $@ $^

$(WARPCHECK): $(MAIN_OBJECT) $(HARNESS_ARCHIVE)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
