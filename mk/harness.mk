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
THIRD_PARTY_LIBS := $(DEPS_LDFLAGS) -ljansson -lcsv -lxxhash -lm -ldl -pthread
# The programs that link the archive lie one or two folders below $(BUILD).
HARNESS_RPATH := -Wl,-rpath,'$$ORIGIN/../lib/warpcheck:$$ORIGIN/../../lib/warpcheck'
HARNESS_LIBS := $(THIRD_PARTY_LIBS) $(HARNESS_RPATH)

$(BUILD)/obj/%.o: %.c mk/config.mk | $(DEPS)
	$(call say,CC)
	@mkdir -p $(@D)
	$(Q)$(CC) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

# Making inputs is most of what a large case costs; these two gain from vectorising and unswitching.
$(BUILD)/obj/ref/philox.o $(BUILD)/obj/harness/case/recipe.o: ALL_CFLAGS += -O3

# The compiler does not list the files that the assembler embeds.
$(BUILD)/obj/harness/report/assets.o: $(wildcard harness/report/assets/*)

$(HARNESS_ARCHIVE): $(filter-out $(MAIN_OBJECT),$(HARNESS_OBJECTS)) | $(BUNDLED)
	$(call say,AR)
	@rm -f $@
	$(Q)$(AR) rcs $@ $^

$(HARNESS_LIBRARY): $(filter-out $(CLI_OBJECTS),$(HARNESS_OBJECTS)) $(BUNDLED) \
    harness/session/exports.map
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(@F),-z,defs,-z,now,-Bsymbolic-functions \
	  -Wl,--version-script=$(filter %.map,$^) $(filter %.o,$^) $(THIRD_PARTY_LIBS) \
	  -Wl,--disable-new-dtags,-rpath,'$$ORIGIN' -o $@

# The program finds the library from its own folder, so the tree can be moved. An RPATH, unlike a
# RUNPATH, outranks LD_LIBRARY_PATH, where another version's library may lie.
$(WARPCHECK): $(CLI_OBJECTS) $(HARNESS_LIBRARY)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib/warpcheck' -o $@

program: $(HARNESS_LIBRARY)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
