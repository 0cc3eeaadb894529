# Tools, flags and folders. Every `?=` can be set on the command line.
MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(filter -j%,$(MAKEFLAGS))$(filter clean,$(MAKECMDGOALS)),)
MAKEFLAGS += -j$(shell nproc)
endif
.DELETE_ON_ERROR:
.SECONDARY:

BUILD ?= build
LIB := $(BUILD)/lib/warpcheck
WARPCHECK := $(BUILD)/bin/warpcheck

CFLAGS ?= -O2 -g
# A newer compiler may warn of more, which must not stop a user's build. .ci/run sets -Werror.
WERROR ?=
WARNINGS := -Wall -Wextra -Wconversion -Wshadow $(WERROR)
# Contraction would make the host shape other input bytes than the GPU does.
C_LANGUAGE := -std=c11 -D_GNU_SOURCE -ffp-contract=off -I. -Iharness -Iharness/include \
              -iquote harness/emu/api/include -isystem $(BUILD)/deps/include
ALL_CFLAGS = $(C_LANGUAGE) $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes -fPIC $(CFLAGS)

# nvcc takes seconds for each file, so the checks use the source front end unless they name ptx.
USERS_FRONTEND := $(WARPCHECK_FRONTEND)
export WARPCHECK_FRONTEND := source

# `make V=1` shows whole commands.
ifeq ($(V),1)
say = @:
else
say = @printf '  %-5s %s\n' $(1) $@
Q := @
endif
