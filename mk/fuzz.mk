# libFuzzer targets, and the replay of their corpora. Only the targets themselves need clang.
# FUZZ_RUNS limits a target's executions instead, which does not depend on the machine's speed.
FUZZ_SECONDS ?= $(if $(FUZZ_RUNS),86400,60)
FUZZ_SEED ?= $(shell od -An -N2 -tu2 /dev/urandom | awk '{print $$1 + 1}')
FUZZ_SEED := $(FUZZ_SEED)
CLANG ?= $(notdir $(or $(shell command -v clang),$(lastword $(wildcard /usr/bin/clang-[0-9][0-9])),clang))
FUZZ := $(BUILD)/fuzz
FUZZ_KERNELS := $(filter-out target cases,$(patsubst fuzz/%.c,%,$(wildcard fuzz/*.c)))
FUZZ_PARSERS := $(notdir $(wildcard fuzz/parsers/corpus/*))
FUZZ_NAMES := $(FUZZ_KERNELS) $(FUZZ_PARSERS)
.PHONY: fuzz fuzz-targets corpus corpus-emu corpus-gpu $(FUZZ_NAMES:%=fuzz-%) \
        $(FUZZ_KERNELS:%=minimise-%) $(FUZZ_PARSERS:%=test-corpus/%)

# ---- For `warpcheck fuzz`, `cover` and `--frontend ptx`: the built-in kernels' sources.
KERNEL_COPIES := $(patsubst gpu/%,$(LIB)/kernel-sources/%,$(KERNEL_SOURCES) $(KERNEL_HEADERS))
program: $(KERNEL_COPIES)

$(LIB)/kernel-sources/%: gpu/%
	@mkdir -p $(@D)
	$(Q)cp $< $@

# ---- Building the targets
$(FUZZ)/libfuzzer.a:
	@mkdir -p $(@D)
	@for name in libclang_rt.fuzzer_no_main.a libclang_rt.fuzzer_no_main-x86_64.a; do \
	  cp "$$($(CLANG) -print-file-name=$$name 2>/dev/null)" $@ 2>/dev/null && exit; done; \
	echo 'error: fuzzing needs libFuzzer: install the packages clang and libclang-rt-dev, or set CLANG' >&2; false

# The harness is not instrumented. A target instruments its kernels when it starts, through the cache.
$(FUZZ_KERNELS:%=$(FUZZ)/%): $(FUZZ)/%: $(BUILD)/obj/fuzz/%.o $(BUILD)/obj/fuzz/target.o \
    $(BUILD)/obj/fuzz/cases.o $(HARNESS_ARCHIVE) $(FUZZ)/libfuzzer.a \
    | $(WARPCHECK) $(EMU_KERNELS) $(KERNEL_COPIES)
	$(call say,LINK)
	$(Q)$(CXX) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@

PARSER_SUPPORT := fuzz/parsers/parser.c fuzz/parsers/numbers.c
PARSER_SOURCES := $(filter-out %/eval.c %/arrays.c,$(wildcard harness/tools/eval/*.c)) \
                  $(wildcard harness/emu/front/source/translate/*.c) harness/subject/traits.c \
                  harness/case/case_load.c harness/case/case.c harness/case/range.c \
                  $(addprefix harness/model/,model.c directives.c values.c c/parse.c c/parameters.c c/kernels.c) \
                  $(addprefix harness/base/,error.c expression.c files.c lexer.c line_marker.c scalar.c suggest.c text.c)
PARSER_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all

$(BUILD)/obj/sanitized/%.o: %.c mk/config.mk mk/fuzz.mk | $(DEPS) $(FUZZ)/libfuzzer.a
	$(call say,CLANG)
	@mkdir -p $(@D)
	$(Q)$(CLANG) $(C_LANGUAGE) $(PARSER_FLAGS) -MMD -MP -c $< -o $@

# The ordinary archive supplies whatever else those refer to.
$(FUZZ_PARSERS:%=$(FUZZ)/%): $(FUZZ)/%: $(BUILD)/obj/sanitized/fuzz/parsers/%.o \
    $(patsubst %.c,$(BUILD)/obj/sanitized/%.o,$(PARSER_SUPPORT) $(PARSER_SOURCES)) $(HARNESS_ARCHIVE)
	$(call say,LINK)
	$(Q)$(CLANG) $(PARSER_FLAGS) $^ $(THIRD_PARTY_LIBS) $(HARNESS_RPATH) -o $@

fuzz-targets: $(FUZZ_NAMES:%=$(FUZZ)/%)

# ---- Running them
FUZZ_SCRIPT = WARPCHECK_CACHE=$(CACHE) sh fuzz/run.sh

fuzz: $(FUZZ_NAMES:%=fuzz-%) ## Fuzz kernels and parsers for FUZZ_SECONDS=60 each; fuzz-filter runs one

$(FUZZ_NAMES:%=fuzz-%): fuzz-%: $(FUZZ)/%
	@$(FUZZ_SCRIPT) fuzz $(BUILD) $* $(FUZZ_SECONDS) $(FUZZ_SEED) $(FUZZ_RUNS)

# The element types share their code, so a few stand for all in the committed corpus.
CORPUS_ENTRIES_scan := scan_exclusive_affine|scan_inclusive_f32_rss
CORPUS_ENTRIES_select := select_less_f32|select_flagged_u64
CORPUS_ENTRIES_multiselect := multiselect_f32
CORPUS_ENTRIES_topk := topk_f64*
CORPUS_ENTRIES_topk_rows := topk_rows_bf16
CORPUS_ENTRIES_set := set|set_ranked

$(FUZZ_KERNELS:%=minimise-%): minimise-%: $(FUZZ)/%
	@$(FUZZ_SCRIPT) minimise $(BUILD) $* '$(or $(CORPUS_ENTRIES_$*),$**)'

# ---- The committed corpora, as part of `make check`
corpus: corpus-emu $(if $(HAVE_GPU),corpus-gpu) ## Replay the cases of the fuzzers' corpus, on the GPU too if there is one

corpus-emu corpus-gpu: corpus-%: $(WARPCHECK)
	@WARPCHECK_CACHE=$(CACHE) $(WARPCHECK) run --seed 1 --out $(BUILD)/reports/corpus-$* \
	  --backend $* --regressions fuzz/corpus --cases 12
corpus-emu: $(EMU_KERNELS)
corpus-gpu: gpu

$(FUZZ_PARSERS:%=$(BUILD)/tests/corpus/%): $(BUILD)/tests/corpus/%: $(BUILD)/obj/fuzz/parsers/%.o \
    $(patsubst %.c,$(BUILD)/obj/%.o,$(PARSER_SUPPORT) fuzz/parsers/replay.c) $(HARNESS_ARCHIVE)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@

$(FUZZ_PARSERS:%=test-corpus/%): test-corpus/%: $(BUILD)/tests/corpus/%
	@$< fuzz/parsers/corpus/$*/*

unit unit-short: $(FUZZ_PARSERS:%=test-corpus/%)
