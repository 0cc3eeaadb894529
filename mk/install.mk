# The installed tree, its tarball, and their tests. packaging/ has the files that go into it.
.PHONY: installable install uninstall dist check-install
PREFIX ?= /usr/local
STRIP ?= strip
VERSION := $(shell sed -n 's/^.define WC_VERSION "\(.*\)"/\1/p' harness/base/version.h)
MANUAL := $(BUILD)/share/man/man1/warpcheck.1
DIST := $(BUILD)/warpcheck-$(VERSION)-linux-$(shell uname -m).tar.gz

# Paths reach the scripts in the environment, so that no shell parses them.
export PREFIX DESTDIR
PACKAGE = BUILD=$(BUILD) VERSION=$(VERSION) ABI=$(ABI) STRIP='$(STRIP)' CUDA_ROOT='$(CUDA_ROOT)' \
          sh packaging/install.sh

$(MANUAL): packaging/warpcheck.1.in packaging/manual.awk $(WARPCHECK)
	$(call say,MAN)
	@mkdir -p $(@D)
	$(Q)awk -v program=$(WARPCHECK) -v version=$(VERSION) -f packaging/manual.awk $< >$@

# The GPU's parts need nvcc, but no GPU.
installable: all libraries $(MANUAL) $(if $(NVCC),gpu)

install: installable ## Install under PREFIX (/usr/local), within DESTDIR; NVCC= leaves out the GPU's parts
	@$(PACKAGE) install

uninstall: ## Remove what was installed under that PREFIX and DESTDIR
	@$(PACKAGE) uninstall

dist: installable ## Pack the installed tree as a tarball
	@$(PACKAGE) dist $(DIST)

test-cli/test_manual: $(MANUAL)

check-install: installable ## Install from a clone of HEAD and from its tarball, and use each as a user would
	@MAKE='$(MAKE_COMMAND)' BUILD=$(BUILD) NVCC='$(NVCC)' GPU_ARCHS='$(GPU_ARCHS)' \
	  CUDA_ROOT='$(CUDA_ROOT)' bash tests/install/check.sh

# The test's program includes the models' headers by their installed names.
INSTALLED_HEADERS := $(BUILD)/lint/installed
$(BUILD)/lint/tests/install/project/models.c.ok: private C_LANGUAGE += -isystem $(INSTALLED_HEADERS)
$(BUILD)/lint/tests/install/project/models.c.ok: | $(INSTALLED_HEADERS)

$(INSTALLED_HEADERS): $(wildcard ref/*.h)
	@mkdir -p $@/warpcheck/ref
	$(Q)cp $^ $@/warpcheck/ref
