# Tests, benchmarks and lints.

TESTS := $(BUILD)/tests
UNIT_TESTS := $(patsubst tests/unit/%.c,$(TESTS)/unit/%,$(wildcard tests/unit/*.c))
UNIT_TESTS := $(filter-out $(if $(WITH_CONSOLE),,%/sign_in),$(UNIT_TESTS))
RELEASE_READERS := $(TESTS)/compatibility/library_reader $(TESTS)/compatibility/ring_reader
TEST_PROGRAMS := $(UNIT_TESTS) $(TESTS)/kernels $(TESTS)/shimmerd-faulty $(TESTS)/soak-reader \
	$(TESTS)/scene-frames $(TESTS)/explore-places $(RELEASE_READERS)
TEST_PROGRAMS += $(if $(WITH_DRM),$(TESTS)/shimmer-kms-fake)
BENCH_PROGRAMS := $(TESTS)/bench-kernels $(TESTS)/bench-reader $(TESTS)/bench-wake $(TESTS)/bench-paint \
	$(TESTS)/bench-libpng

# The functions that tests/faulty/faulty.c replaces.
FAULTY_WRAPS := backend_open backend_name queue_wait clock_gettime life_create life_read_rows \
	pattern_builder_read

# The system's own, which is the one that sees the system's pytest and numpy.
PYTHON ?= /usr/bin/python3
PYTEST = $(PYTHON) -B -m pytest -p no:cacheprovider

$(TESTS)/unit/%: $(OBJ)/tests/unit/%.c.o $(OBJ)/clients.a $(BUILD)/lib/libshimmer.a $(DAEMON)
	$(call link,$(DAEMON_LIBS) $(call libs_of,cmocka) $(YUV_LIBS))
$(TESTS)/unit/sign_in: $(call objects,tests/unit/sign_in.c clients/console/sessions.c \
		clients/console/throttle.c)
	$(call link,$(call libs_of,cmocka libsodium))
$(TESTS)/kernels: $(call objects,tests/kernels/*.c) $(GPU) $(COMMON)
	$(call link,$(CUDA_LIBS))
$(TESTS)/shimmerd-faulty: $(call objects,daemon/main.c tests/faulty/*.c \
		$(if $(WITH_CUDA),tests/faulty/*.cu)) $(DAEMON)
	$(call link,$(DAEMON_LIBS) $(foreach name,$(FAULTY_WRAPS),-Xlinker --wrap=$(name)))
# Linked without libdrm, libinput, libudev and libsystemd, which tests/fake_kms/ stands in for.
$(TESTS)/shimmer-kms-fake: $(KMS) $(call objects,tests/fake_kms/*.c) $(CLIENT)
	$(call link,$(call libs_of,libconfig jansson) $(YUV_LIBS) \
		$(foreach name,open close mmap glob,-Xlinker --wrap=$(name)))
$(TESTS)/scene-frames: $(call objects,tests/scene_frames.c) $(DAEMON)
	$(call link,$(DAEMON_LIBS))
$(TESTS)/explore-places: $(call objects,tests/explore_places.c) $(DAEMON)
	$(call link,$(DAEMON_LIBS))
$(TESTS)/soak-reader: $(call objects,tests/soak/reader.c) $(CLIENT)
	$(call link)
$(TESTS)/compatibility/library_reader: $(call objects,tests/compatibility/library_reader.c) \
		$(BUILD)/lib/$(SONAME)
	$(call link,$(BUILD)/lib/$(SONAME))
$(TESTS)/compatibility/ring_reader: $(call objects,tests/compatibility/ring_reader.c)
	$(call link)
$(TESTS)/bench-kernels: $(call objects,tests/bench/kernels/*.c tests/kernels/reference.c \
		$(if $(WITH_CUDA),tests/bench/kernels/*.cu)) $(GPU) $(COMMON)
	$(call link,$(CUDA_LIBS))
$(TESTS)/bench-libpng: $(call objects,tests/bench/libpng.c)
	$(call link,$(call libs_of,libpng))
$(TESTS)/bench-%: $(OBJ)/tests/bench/%.c.o $(OBJ)/daemon.a $(CLIENT)
	$(call link,$(call libs_of,jansson) $(YUV_LIBS))

$(OBJ)/tests/bench/kernels/cpu.c.o: private OWN_CFLAGS += -ffp-contract=fast

.PHONY: test test-system test-programs bench bench-programs sanitize sanitize-kernels tsan fuzz soak \
	test-vm lint lint-format lint-includes lint-tidy lint-python lint-pages lint-shell lint-warnings \
	lint-aarch64

test-programs: all $(TEST_PROGRAMS)
bench-programs: all $(BENCH_PROGRAMS)

test:
	@scripts/install-packages build test
	@$(MAKE) $(PARALLEL) test-programs
	@PYTHON=$(PYTHON) tests/run $(BUILD)

test-system:
	@scripts/install-packages build test
	@$(MAKE) $(PARALLEL) test-programs
	SHIMMER_TEST_BUILD=$(BUILD) $(PYTEST) tests/system

SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# With sanitizers these kernels run tens of times more slowly, and the system tests would take hours.
SLOW_KERNELS := deep_double deep_single escape_double escape_single julia \
	caustics lit_run ripple surface water wave

# CUDA's driver cannot share an address space with ASan; compute-sanitizer serves there.
sanitize:
	@LSAN_OPTIONS='print_suppressions=0 suppressions="$(abspath tests/lint/lsan.supp)"' \
		$(MAKE) BUILD=$(BUILD)/sanitize CUDA=0 CFLAGS='-O1 -g $(SANITIZERS)' \
		UNSANITIZED_KERNELS='$(SLOW_KERNELS)' test

sanitize-kernels:
	@$(MAKE) $(PARALLEL) BUILD=$(BUILD)/sanitize-kernels CUDA=0 CFLAGS='-O1 -g $(SANITIZERS)' \
		$(BUILD)/sanitize-kernels/tests/kernels
	$(BUILD)/sanitize-kernels/tests/kernels

# GCC warns that it does not follow fences; the ring's are marked by hand.
tsan:
	@TSAN_OPTIONS='halt_on_error=1 suppressions="$(abspath tests/lint/tsan.supp)"' $(MAKE) \
		BUILD=$(BUILD)/tsan CUDA=0 CFLAGS='-O2 -g -fsanitize=thread -Wno-tsan' \
		UNSANITIZED_KERNELS='$(SLOW_KERNELS)' test-system

soak:
	@scripts/install-packages build test
	@$(MAKE) $(PARALLEL) test-programs
	$(PYTHON) -B tests/soak/soak.py $(BUILD)

test-vm: deb
	@scripts/install-packages test vm
	tests/vm/make-guest $(DEBS) $(BUILD)/vm
	SHIMMER_TEST_GUEST=$(BUILD)/vm $(PYTEST) -v tests/vm

FUZZ_TARGETS ?= $(basename $(notdir $(wildcard tests/fuzz/*.c)))
FUZZ_SECONDS ?= 600

$(TESTS)/fuzz/%: $(OBJ)/tests/fuzz/%.c.o $(BUILD)/lib/libshimmer.a $(DAEMON)
	$(call link,-fsanitize=fuzzer $(DAEMON_LIBS) $(FUZZ_LIBS))
$(TESTS)/fuzz/doctor: $(call objects,clients/ctl/doctor/string_value.c)
$(TESTS)/fuzz/touch_socket: $(call objects,clients/http/origin.c clients/web/touch_message.c \
	clients/web/websocket.c)
$(TESTS)/fuzz/touch_socket: FUZZ_LIBS = $(COMMON) $(call libs_of,nettle)
$(TESTS)/fuzz/console: $(call objects,$(addprefix clients/console/,journal.c password.c peer_list.c))
$(TESTS)/fuzz/console: FUZZ_LIBS = $(PARAMS) $(COMMON) $(call libs_of,libsodium libpng)

# A target starts from the samples in tests/data, and leaves what it finds in the build folder.
fuzz/%: $(TESTS)/fuzz/%
	@mkdir -p $<-corpus
	$< -max_total_time=$(FUZZ_SECONDS) -timeout=10 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix=$<- $<-corpus $(wildcard tests/data/$(*:s=)s)

fuzz:
	@scripts/install-packages build fuzz
	@$(MAKE) BUILD=$(BUILD)/fuzz CUDA=0 CC=clang WARNINGS= \
		CFLAGS='-O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link' $(addprefix fuzz/,$(FUZZ_TARGETS))

bench:
	@$(MAKE) $(PARALLEL) bench-programs
	$(TESTS)/bench-kernels
	$(PYTHON) tests/bench/streams.py $(BUILD)
	$(PYTHON) tests/bench/water.py $(BUILD)
	$(PYTHON) tests/bench/captions.py $(BUILD)
	$(PYTHON) tests/bench/life.py $(BUILD)
	$(PYTHON) tests/bench/life_tables.py $(BUILD)
	$(PYTHON) tests/bench/hashlife.py $(BUILD)
	$(PYTHON) tests/bench/unbounded.py $(BUILD)
	$(PYTHON) tests/bench/life_touch.py $(BUILD)
	$(PYTHON) tests/bench/fractal_touch.py $(BUILD)
	$(PYTHON) tests/bench/zoom.py $(BUILD)
	$(PYTHON) tests/bench/jobs.py $(BUILD)
	$(PYTHON) tests/bench/saving.py $(BUILD)
	$(PYTHON) tests/bench/deep.py $(BUILD)
	$(PYTHON) tests/bench/films.py $(BUILD)
	$(PYTHON) tests/bench/changes.py $(BUILD)
	$(PYTHON) tests/bench/touch.py $(BUILD)
	$(TESTS)/bench-wake
	$(TESTS)/bench-paint
	$(PYTHON) tests/bench/viewers.py $(BUILD)

sources = $(shell find common include gpu daemon clients tests -name '$(1)')

lint:
	@scripts/install-packages build test lint
	@$(MAKE) $(PARALLEL) lint-format lint-includes lint-python lint-pages lint-shell lint-warnings \
		lint-aarch64 lint-tidy

lint-format:
	@clang-format --dry-run --Werror $(call sources,*.[ch]) $(call sources,*.cu*) docs/*.c

lint-includes:
	@scripts/check-includes $(call sources,*.[ch]) $(call sources,*.cu*)

lint-shell:
	@shellcheck scripts/* tests/run tests/vm/make-guest tests/vm/agent tests/deb/* .ci/run debian/*.post*

# Debian lacks these two, so one that is not on the PATH is fetched from conda-forge.
RUFF ?= $(or $(shell command -v ruff),$(BUILD)/tools/bin/ruff)
BIOME ?= $(or $(shell command -v biome),$(BUILD)/tools/bin/biome)

$(BUILD)/tools/bin/ruff $(BUILD)/tools/bin/biome &:
	@command -v micromamba >/dev/null || { \
		echo "make lint needs ruff and biome; install them, or micromamba to fetch them" >&2; exit 1; }
	micromamba create --quiet --yes --prefix $(abspath $(BUILD)/tools) --channel conda-forge \
		ruff biome=2.4

lint-pages: $(BIOME)
	@$(BIOME) check --error-on-warnings clients

lint-python: $(RUFF)
	@$(RUFF) check --quiet clients/python tests
	@$(RUFF) format --check --quiet clients/python tests
	@$(PYTHON) -m mypy --strict --no-error-summary --cache-dir $(BUILD)/mypy clients/python/shimmer

lint-warnings:
	@$(MAKE) BUILD=$(BUILD)/strict WERROR=1 CUDA_ARCHS=$(lastword $(CUDA_ARCHS)) \
		test-programs bench-programs

lint-aarch64:
	@$(MAKE) BUILD=$(BUILD)/aarch64 WERROR=1 CUDA=0 CC=aarch64-linux-gnu-gcc \
		AR=aarch64-linux-gnu-ar PACKAGE_CPPFLAGS= LDFLAGS=-static $(BUILD)/aarch64/tests/kernels

# Whatever touches CUDA needs its headers.
TIDY_SOURCES = $(filter-out $(if $(WITH_CUDA),,gpu/cuda/% %.cu), \
	$(call sources,*.c) $(call sources,*.cu))
TIDY_FLAGS = $(OWN_CPPFLAGS) $(PACKAGE_CPPFLAGS) -DISA=baseline
TIDY_FLAGS.c := -std=gnu11
TIDY_FLAGS.cu := -x cuda -std=c++17 --cuda-host-only -nocudainc -nocudalib \
	-Wno-unknown-cuda-version -include tests/lint/cuda-shim.h

lint-tidy: $(addprefix tidy/,$(TIDY_SOURCES))

tidy/%:
	@report=$$(clang-tidy --quiet $* -- $(TIDY_FLAGS) $(TIDY_FLAGS$(suffix $*)) 2>&1) || \
		{ echo "$$report"; exit 1; }
