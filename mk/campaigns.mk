# Seeded campaigns over the built-in kernels, and the exam on planted faults.
.PHONY: campaigns campaign-emu campaign-shipped campaign-gpu exam exam-emu exam-gpu baselines \
        campaign-capped campaign-ptx exam-ptx ptx-sample
RUN := WARPCHECK_CACHE=$(CACHE) $(WARPCHECK) run --seed 1 --out $(BUILD)/reports

campaigns: campaign-emu campaign-shipped $(if $(HAVE_GPU),campaign-gpu)

# These entries would spend most of the campaign's time on a few cases of over 20,000 elements. Each
# algorithm keeps an entry that runs such sizes here, and on a GPU every entry does.
CAPPED_ENTRIES := filter_graph|set_random|set_ranked|multiselect_?64|topk_?64*

campaign-emu: campaign-capped $(WARPCHECK) $(EMU_KERNELS)
	@$(RUN)/emu --backend emu --cases 400 --only '!($(CAPPED_ENTRIES))'

campaign-capped: $(WARPCHECK) $(EMU_KERNELS)
	@$(RUN)/emu-capped --backend emu --cases 400 --only '$(CAPPED_ENTRIES)' --traits max-n=20000

# The shipped tile sizes of scan and select. The other kernels' shipped thresholds lie at sizes that
# only a GPU reaches in time.
campaign-shipped: $(WARPCHECK) $(EMU_RUNTIME)
	@$(RUN)/shipped --backend emu --cases 160 --only '!(*_@(i32|u32|i64|u64)*)' \
	  $(filter gpu/scan/% gpu/select/%,$(EMU_KERNEL_SOURCES))

campaign-ptx: all ## The built-in kernels with their shipped tiles, and those on CUB; needs nvcc
	@$(RUN)/ptx --backend emu --frontend ptx --cases 100

campaign-gpu: $(WARPCHECK) gpu
	@$(RUN)/gpu --backend gpu --cases 300

EXAM_FIRST_SEED ?= 1
EXAM_SEEDS ?= 1
EXAM_ONLY ?= *
EXAM := $(BUILD)/tests/exam/exam
PLAIN_DIFF := $(BUILD)/tests/exam/plain_diff
FAULT_LIBRARIES := $(patsubst tests/%.cu,$(BUILD)/%.so,$(wildcard tests/faults/*.cu))
# Processes take turns on a GPU, which keeps concurrent calls from overlapping. So the exam has the
# GPU to itself: one process at a time, and in `make check` after all else that uses it.
EXAM_JOBS ?= $(if $(filter exam-emu exam-ptx ptx-sample,$@),$(shell nproc),1)
ifneq ($(filter check,$(MAKECMDGOALS)),)
exam-gpu: | unit campaign-gpu corpus-gpu
endif
sit = WARPCHECK_CACHE=$(CACHE) $(EXAM) $(BUILD) $(1) $(EXAM_FIRST_SEED) $(EXAM_SEEDS) $(EXAM_JOBS) \
      '$(EXAM_ONLY)'

exam: exam-emu $(if $(HAVE_GPU),exam-gpu) ## Catch rate and false alarms; EXAM_SEEDS=20, EXAM_ONLY=GLOB

exam-emu: $(EXAM) $(WARPCHECK) $(EMU_RUNTIME)
	@$(call sit,emu)

exam-ptx: $(EXAM) $(WARPCHECK) $(EMU_RUNTIME) ## The exam on the ptx front end; needs nvcc
	@$(call sit,ptx)

# What `make check` runs of the two where there is an nvcc.
ptx-sample: EXAM_ONLY = @(barriers|memory).cu
ptx-sample: $(EXAM) all
	@$(RUN)/ptx-sample --backend emu --frontend ptx --cases 60 \
	  --only 'scan_exclusive_u32?(_cub)|philox_u32'
	@$(call sit,ptx)

exam-gpu: $(EXAM) $(WARPCHECK) gpu-backend $(FAULT_LIBRARIES)
	@$(call sit,gpu)

baselines: $(EXAM) $(PLAIN_DIFF) $(FAULT_LIBRARIES) ## The same faults against one random diff (GPU)
	@$(call sit,baselines)

$(EXAM): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/exam/*.c)) $(HARNESS_ARCHIVE)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(CC) $(CFLAGS) $(LDFLAGS) $^ $(HARNESS_LIBS) -o $@

$(PLAIN_DIFF): $(BUILD)/obj/tests/exam/plain_diff.cu.o $(HARNESS_ARCHIVE)
	$(call say,LINK)
	@mkdir -p $(@D)
	$(Q)$(NVCC) --no-device-link $^ -o $@

$(BUILD)/faults/%.so: tests/faults/%.cu $(wildcard tests/faults/*.cuh) $(GPU_SHIM) $(GPU_STAMP) | $(WARPCHECK)
	$(call say,NVCC)
	@mkdir -p $(@D)
	$(Q)$(COMPILE) $< --backend gpu --nvcc-flags '$(GENCODE)' --out $@
