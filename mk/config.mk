# What this machine has, and the flags that follow from it.

BUILD ?= build
BIN := $(BUILD)/bin
OBJ := $(BUILD)/obj
VERSION := $(shell sed -n 's/.*SHIMMER_VERSION "\(.*\)"/\1/p' include/shimmer.h)
PARALLEL = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

PKG_CONFIG ?= pkg-config
have = $(shell $(PKG_CONFIG) --exists $(1) 2>/dev/null && echo yes)
cflags_of = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(1) 2>/dev/null))
libs_of = $(shell $(PKG_CONFIG) --libs $(1))

# V=1 shows whole commands.
step = $(if $(V),,@printf '  %-5s %s\n' $(1) $@;) mkdir -p $(@D);

CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla -Wwrite-strings \
	-Wstrict-prototypes -Wmissing-prototypes
OWN_CPPFLAGS := -I. -Iinclude -D_GNU_SOURCE
# Contraction is off so that both back ends round alike.
OWN_CFLAGS := -std=gnu11 -pthread -fPIC -ffp-contract=off $(WARNINGS) $(if $(WERROR),-Werror)

DAEMON_PACKAGES := libsystemd libconfig jansson mpfr zlib libpng
CTL_PACKAGES := libconfig jansson zlib libpng mpfr

ifneq ($(call have,libturbojpeg),)
CTL_PACKAGES += libturbojpeg
DAEMON_PACKAGES += libturbojpeg
OWN_CPPFLAGS += -DHAVE_TURBOJPEG
else
NOTES += NO_TURBOJPEG
endif
NO_TURBOJPEG := libturbojpeg was not found, so shimmerd reads no JPEG and shimmerctl writes none

ifneq ($(call have,liblo),)
DAEMON_PACKAGES += liblo
OWN_CPPFLAGS += -DHAVE_LIBLO
else
NOTES += NO_LIBLO
endif
NO_LIBLO := liblo was not found, so shimmerd takes no TUIO

ifneq ($(call have,pangocairo),)
DAEMON_PACKAGES += pangocairo
OWN_CPPFLAGS += -DHAVE_PANGO
else
NOTES += NO_PANGO
endif
NO_PANGO := Pango was not found, so there are no captions, and the pi scene has no figures

ifneq ($(call have,sdl2),)
WITH_SDL := yes
else
NOTES += NO_SDL
endif
NO_SDL := SDL2 was not found, so shimmer-view is left out

ifneq ($(call have,'chafa >= 1.8'),)
WITH_CHAFA := yes
OWN_CPPFLAGS += -DHAVE_CHAFA
else
NOTES += NO_CHAFA
endif
NO_CHAFA := chafa 1.8 or later was not found, so shimmer-term and drawing in the terminal are left out

DRM_PACKAGES := libdrm libudev libsystemd
# That version brought drmModeGetConnectorTypeName and drmModeConnectorGetPossibleCrtcs.
WITH_DRM := $(call have,$(DRM_PACKAGES) 'libdrm >= 2.4.112')
NOTES += $(if $(WITH_DRM),,NO_DRM)
NO_DRM := libdrm 2.4.112 or later, or libudev, was not found, so shimmer-kms is left out

# That version brought the wheel's fractions of a notch.
WITH_LIBINPUT := $(call have,'libinput >= 1.19')
NOTES += $(if $(WITH_LIBINPUT),,NO_LIBINPUT)
NO_LIBINPUT := libinput 1.19 or later was not found, so shimmer-kms takes no touch screen or mouse

# libyuv has no pkg-config file.
ifneq ($(shell $(CC) $(CPPFLAGS) -E -include libyuv/version.h -x c /dev/null >/dev/null 2>&1 && echo yes),)
YUV_LIBS := -lyuv
OWN_CPPFLAGS += -DHAVE_LIBYUV
else
NOTES += NO_LIBYUV
endif
NO_LIBYUV := libyuv was not found, so shimmer-kms scales pictures more slowly

WEB_PACKAGES := libmicrohttpd libturbojpeg nettle
WITH_WEB := $(call have,$(WEB_PACKAGES))
NOTES += $(if $(WITH_WEB),,NO_WEB)
NO_WEB := libmicrohttpd, libturbojpeg or nettle was not found, so shimmer-web is left out

CONSOLE_PACKAGES := libmicrohttpd libturbojpeg libsodium
WITH_CONSOLE := $(call have,$(CONSOLE_PACKAGES))
NOTES += $(if $(WITH_CONSOLE),,NO_CONSOLE)
NO_CONSOLE := libmicrohttpd, libturbojpeg or libsodium was not found, so shimmer-console is left out

WITH_CURL := $(call have,libcurl)
NOTES += $(if $(WITH_CURL),,NO_CURL)
NO_CURL := libcurl was not found, so shimmer-console watches no other kiosks

GSTREAMER_PACKAGES := gstreamer-base-1.0
WITH_GSTREAMER := $(call have,'$(GSTREAMER_PACKAGES) >= 1.18')
NOTES += $(if $(WITH_GSTREAMER),,NO_GSTREAMER)
NO_GSTREAMER := GStreamer 1.18 or later was not found, so its plugin is left out

WITH_MAN := $(shell command -v scdoc)
NOTES += $(if $(WITH_MAN),,NO_MAN)
NO_MAN := scdoc was not found, so the man pages are left out

# The CPU's kernels are compiled once for each instruction set, and chosen at run time.
ISAS := baseline $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),avx2 avx512)
# Not every generic loop can be vectorised, and clang would warn of each that cannot.
ISA_CFLAGS := -O3 -fopenmp-simd -fno-math-errno -fno-trapping-math -Wno-pass-failed
ISA_CFLAGS_avx2 := -mavx2 -mfma -mpopcnt
ISA_CFLAGS_avx512 := $(ISA_CFLAGS_avx2) -mavx512f -mavx512vl -mavx512dq -mavx512bw \
	-mprefer-vector-width=512

NVCC ?= $(firstword $(shell command -v nvcc) $(wildcard /usr/local/cuda/bin/nvcc))
ifeq ($(CUDA),0)
else ifeq ($(NVCC),)
NOTES += NO_NVCC
else
WITH_CUDA := yes
CUDA_HOME ?= $(abspath $(dir $(realpath $(shell command -v $(NVCC))))..)
# Code for one chip serves the later ones of its family, Jetsons apart; the PTX serves the future.
CUDA_ARCHS ?= $(filter 50 53 60 62 70 72 75 80 87 90 100 110 120, \
	$(shell $(NVCC) --list-gpu-code | sed 's/sm_//' | sort -n))
CUDA_ARCHS := $(CUDA_ARCHS)
# Each toolkit's default compression suits all of its drivers, whereas --compress-mode needs 550.
# Line numbers would make the code four times as large; NVCCFLAGS=-lineinfo adds them for a profiler.
OWN_NVCCFLAGS := -O3 -std=c++17 --fmad=false -Xfatbin -compress-all \
	$(if $(WERROR),-Werror all-warnings) \
	-Xcompiler -fPIC,-fno-exceptions,-fno-threadsafe-statics,-Wall,-Wextra \
	$(foreach arch,$(CUDA_ARCHS),-gencode arch=compute_$(arch),code=sm_$(arch)) \
	-gencode arch=compute_$(lastword $(CUDA_ARCHS)),code=compute_$(lastword $(CUDA_ARCHS))
OWN_CPPFLAGS += -DHAVE_CUDA
CUDA_CPPFLAGS := -idirafter $(CUDA_HOME)/include
CUDA_LIBS := -L$(CUDA_HOME)/lib64 -lcudart_static -ldl
endif
NO_NVCC := nvcc was not found, so this build has the CPU back end only

PACKAGE_CPPFLAGS := $(CUDA_CPPFLAGS) \
	$(foreach package,$(DAEMON_PACKAGES) $(DRM_PACKAGES) $(WEB_PACKAGES) sdl2 chafa cmocka, \
		$(call cflags_of,$(package)))
ALL_CFLAGS = $(OWN_CPPFLAGS) $(PACKAGE_CPPFLAGS) $(CPPFLAGS) $(OWN_CFLAGS) $(CFLAGS) $(LAST_CFLAGS)

# Rewritten, and so everything rebuilt, when a flag changes.
$(BUILD)/flags: export FLAGS := $(CC) $(ALL_CFLAGS) $(ISA_CFLAGS) $(OWN_NVCCFLAGS) $(NVCCFLAGS) \
	$(LDFLAGS)
$(BUILD)/flags: FORCE
	@mkdir -p $(@D); echo "$$FLAGS" | cmp -s - $@ || echo "$$FLAGS" >$@

.PHONY: FORCE libraries-present
libraries-present:
	@$(PKG_CONFIG) --exists $(DAEMON_PACKAGES) $(CTL_PACKAGES) 2>/dev/null || { \
		echo "Shimmer needs pkg-config and $(sort $(DAEMON_PACKAGES) $(CTL_PACKAGES))," \
			"and not all were found; 'scripts/install-packages build' installs them" >&2; \
		exit 1; }
