# What `make run` does without ARGS: one or two entries of each algorithm, in a few seconds. It
# builds only the kernels of the backend that it will use, and none of the peers from the toolkit.
.PHONY: tour
TOUR_ENTRIES := filter multiselect_f32 scan_exclusive_u32 scan_inclusive_f32 select_flagged_u64 \
                select_less_f32 set topk_f32 topk_rows_f16
TOUR_BACKEND := $(if $(HAVE_GPU),gpu,emu)
TOUR_KERNELS := $(patsubst %.cu,$(LIB)/kernels-$(TOUR_BACKEND)/%.so,$(notdir $(EMU_KERNEL_SOURCES)))
# With the emulator's small tiles, these sizes take many tiles.
TOUR_LIMITS := $(if $(HAVE_GPU),,--traits max-n=4000)

# topk takes longest to compile, so it goes first.
tour: program $(if $(HAVE_GPU),gpu-backend) $(filter %/topk.so,$(TOUR_KERNELS)) $(TOUR_KERNELS)
	@WARPCHECK_CACHE=$(CACHE) $(WARPCHECK) run --cases 100 $(TOUR_LIMITS) $(TOUR_ENTRIES:%=--only %)
	@echo 'That was a tour. `make run ARGS=builtin` checks every entry, and ARGS=my.cu checks yours.'
