# The program is cli/ on top of libwarpcheck.so, which holds the other layers and is private to the
# installed tree. All but main() is also an archive, which the tests and the fuzz targets link.
HARNESS_DIRS := base case device subject trial trial/* model model/c worker shrink campaign report report/merge \
                session tools/* cli pairs emu/front/source/translate
HARNESS_SOURCES := $(wildcard ref/*.c $(HARNESS_DIRS:%=harness/%/*.c))
HARNESS_OBJECTS := $(HARNESS_SOURCES:%.c=$(BUILD)/obj/%.o)
MAIN_OBJECT := $(BUILD)/obj/harness/cli/main.o
CLI_OBJECTS := $(filter $(BUILD)/obj/harness/cli/%,$(HARNESS_OBJECTS))
HARNESS_LIBRARY := $(LIB)/libwarpcheck.so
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

# Debian compiles libjansson.a for programs, so a shared library cannot hold its reference to stdin.
# This copy refers to a variable of base/json.c instead.
$(BUILD)/obj/libjansson.a: | $(DEPS)
	@mkdir -p $(@D)
	$(Q)objcopy --redefine-sym stdin=wc_jansson_stdin \
	  "$$($(CC) -B$(BUILD)/deps/lib -print-file-name=libjansson.a)" $@

$(HARNESS_LIBRARY): $(filter-out $(CLI_OBJECTS),$(HARNESS_OBJECTS)) $(BUILD)/obj/libjansson.a \
    harness/session/exports.map
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,defs,-z,now,-Bsymbolic-functions \
	  -Wl,--version-script=$(filter %.map,$^) $(filter %.o %.a,$^) \
	  $(filter-out -Wl% -l:libjansson.a,$(HARNESS_LIBS)) -o $@

# The program finds the library from its own folder, so the tree can be moved. An RPATH, unlike a
# RUNPATH, outranks LD_LIBRARY_PATH, where another version's library may lie.
$(WARPCHECK): $(CLI_OBJECTS) $(HARNESS_LIBRARY)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/warpcheck' -o $@

all: $(HARNESS_LIBRARY)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
