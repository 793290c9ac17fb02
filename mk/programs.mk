# The programs and libraries, and how each kind of file is made.

objects = $(patsubst %,$(OBJ)/%.o,$(wildcard $(1)))
isa_objects = $(patsubst gpu/cpu/isa/%,$(OBJ)/isa/$(1)/%.o,$(wildcard gpu/cpu/isa/*.c))
link = $(call step,link) $(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $(filter %.o %.a,$^) $(1) -lm -lrt

SONAME := libshimmer.so.1
LIBRARIES := $(BUILD)/lib/$(SONAME) $(BUILD)/lib/libshimmer.a
GSTREAMER_PLUGIN := $(if $(WITH_GSTREAMER),$(BUILD)/lib/libgstshimmer.so)
PROGRAMS := $(addprefix $(BIN)/,shimmerd shimmerctl shimmer-cat \
	$(if $(WITH_SDL),shimmer-view) $(if $(WITH_CHAFA),shimmer-term) \
	$(if $(WITH_DRM),shimmer-kms) $(if $(WITH_WEB),shimmer-web) \
	$(if $(WITH_CONSOLE),shimmer-console))
MAN_PAGES := $(if $(WITH_MAN),$(patsubst $(BIN)/%,$(BUILD)/man/%.1,$(PROGRAMS)))

COMMON := $(OBJ)/common.a
PARAMS := $(OBJ)/params.a
GPU := $(OBJ)/gpu.a
DAEMON := $(OBJ)/daemon.a $(PARAMS) $(GPU) $(COMMON)
DAEMON_LIBS = $(call libs_of,$(DAEMON_PACKAGES)) $(CUDA_LIBS)
CLIENT := $(OBJ)/clients.a $(BUILD)/lib/libshimmer.a $(PARAMS) $(COMMON)
CHAFA_LIBS = $(if $(WITH_CHAFA),$(call libs_of,chafa glib-2.0))

# All of shimmer-kms but its source of input events, and that source.
KMS := $(filter-out %libinput.c.o,$(call objects,clients/kms/*.c clients/kms/input/*.c))
KMS_INPUT := $(OBJ)/clients/kms/input/$(if $(WITH_LIBINPUT),libinput,no_libinput).c.o

$(COMMON): $(call objects,common/*.c)
$(PARAMS): $(call objects,common/params/*.c common/schema/*.c)
$(GPU): $(call objects,gpu/*.c gpu/life/*.c gpu/escape/*.c gpu/lattice/*.c gpu/cpu/*.c \
		$(if $(WITH_CUDA),gpu/cuda/*.c gpu/cuda/*.cu gpu/cuda/life/*.c gpu/cuda/life/life.cu)) \
	$(foreach isa,$(ISAS),$(call isa_objects,$(isa)))
$(OBJ)/daemon.a: $(filter-out %/main.c.o,$(call objects,daemon/*.c daemon/*/*.c daemon/*/*/*.c))
$(OBJ)/clients.a: $(filter-out $(if $(WITH_CHAFA),,%/terminal.c.o),$(call objects,clients/shared/*.c))
$(BUILD)/lib/libshimmer.a: $(call objects,clients/lib/*.c)

$(BUILD)/lib/$(SONAME): $(call objects,clients/lib/*.c) clients/lib/exports.map
	$(call link,-shared -Xlinker -soname=$(SONAME) -Xlinker --version-script=$(lastword $^))
	@ln -sf $(SONAME) $(@D)/libshimmer.so

# libshimmer is linked in and hidden, so that the plugin loads from a checkout too.
$(BUILD)/lib/libgstshimmer.so: $(call objects,clients/gstreamer/*.c) $(BUILD)/lib/libshimmer.a
	$(call link,-shared -Xlinker --exclude-libs=ALL $(call libs_of,$(GSTREAMER_PACKAGES)))
$(OBJ)/clients/gstreamer/% tidy/clients/gstreamer/%: private PACKAGE_CPPFLAGS += \
	$(call cflags_of,$(GSTREAMER_PACKAGES))
$(OBJ)/clients/gstreamer/%: private OWN_CFLAGS += -fvisibility=hidden

$(BIN)/shimmerd: $(call objects,daemon/main.c) $(DAEMON)
	$(call link,$(DAEMON_LIBS))
$(BIN)/shimmerctl: $(call objects,clients/ctl/*.c clients/ctl/*/*.c) $(CLIENT)
	$(call link,$(call libs_of,$(CTL_PACKAGES)) $(CHAFA_LIBS))
$(BIN)/shimmer-cat: $(call objects,clients/cat/*.c) $(CLIENT)
	$(call link)
$(BIN)/shimmer-term: $(call objects,clients/term/*.c) $(CLIENT)
	$(call link,$(CHAFA_LIBS))
$(BIN)/shimmer-view: $(call objects,clients/view/*.c) $(CLIENT)
	$(call link,$(call libs_of,sdl2 jansson))
$(BIN)/shimmer-kms: $(KMS) $(KMS_INPUT) $(CLIENT)
	$(call link,$(call libs_of,$(DRM_PACKAGES) $(if $(WITH_LIBINPUT),libinput) libconfig jansson) \
		$(YUV_LIBS))
$(BIN)/shimmer-web: $(call objects,clients/web/*.c clients/http/*.c) $(CLIENT)
	$(call link,$(call libs_of,$(WEB_PACKAGES) jansson) $(YUV_LIBS))
$(BIN)/shimmer-console: $(call objects,clients/console/*.c clients/http/*.c) $(CLIENT)
	$(call link,$(call libs_of,$(CONSOLE_PACKAGES) $(if $(WITH_CURL),libcurl) jansson libpng) \
		$(YUV_LIBS))

# Every file in the folder of the console's page is built into the program.
PAGE_FILES := $(wildcard $(addprefix clients/console/page/*.,html css js svg))
comma := ,
$(OBJ)/clients/console/page_files.c.o: clients/console/page $(PAGE_FILES)
$(OBJ)/clients/console/% tidy/clients/console/%: private PACKAGE_CPPFLAGS += \
	$(call cflags_of,libsodium) $(if $(WITH_CURL),-DHAVE_CURL $(call cflags_of,libcurl)) \
	-DPAGE_FILES='$(patsubst %,FILE_ROW(%),$(subst .,$(comma),$(notdir $(PAGE_FILES))))'

$(OBJ)/daemon/control/service.c.o: include/io.shimmer.Daemon.varlink
$(call objects,daemon/*.c daemon/*/*.c daemon/*/*/*.c common/*/*.c clients/ctl/*.c \
	clients/ctl/*/*.c): | libraries-present
$(OBJ)/clients/web/pages.c.o: $(wildcard $(addprefix clients/web/*.,html css js))
$(call objects,clients/shared/y4m.c clients/shared/line_*.c clients/shared/row_painter.c): \
	private LAST_CFLAGS := -O3
$(OBJ)/clients/ctl/png_rows.c.o $(OBJ)/daemon/render/resample.c.o: private LAST_CFLAGS := -O3

# Light need not round as it does on the GPU, and is a third quicker with fused multiply-adds and the
# processor's own minimum and maximum.
$(foreach name,caustics glow lit_run poster ripple surface water,$(ISAS:%=$(OBJ)/isa/%/$(name).c.o)): \
	private LAST_CFLAGS := -ffp-contract=fast -ffinite-math-only -fno-signed-zeros

# These are compiled for many formulas, and tracking their variables for a debugger would double that.
$(foreach name,escape_double escape_single deep_double deep_single,$(ISAS:%=$(OBJ)/isa/%/$(name).c.o)): \
	private LAST_CFLAGS := $(if $(filter -g,$(CFLAGS)),-g1)

# A page takes its options from the program's own --help.
$(BUILD)/man/%.1: docs/man/%.scd $(BIN)/%
	$(call step,man) $(BIN)/$* --help | sed 's/\\/&&/g' | sed -e '/@HELP@/{r /dev/stdin' -e 'd}' $< | scdoc >$@

%.a:
	$(call step,ar) rm -f $@; $(AR) rcs $@ $^

$(OBJ)/%.c.o: %.c $(BUILD)/flags
	$(call step,cc) $(CC) $(ALL_CFLAGS) -MMD -MP -c -o $@ $<

$(OBJ)/%.cu.o: %.cu $(BUILD)/flags
	$(call step,nvcc) $(NVCC) $(OWN_CPPFLAGS) $(OWN_NVCCFLAGS) $(NVCCFLAGS) -MMD -MP -c -o $@ $<

# The PTX into which the daemon writes a Life rule. Any card can run that of the oldest architecture.
LIFE_TEMPLATE := $(BUILD)/generated/life_template.ptx
$(LIFE_TEMPLATE): gpu/cuda/life/template.cu $(BUILD)/flags
	$(call step,nvcc) mkdir -p $(OBJ); $(NVCC) $(OWN_CPPFLAGS) -O3 -std=c++17 \
		-arch=compute_$(firstword $(CUDA_ARCHS)) -MMD -MP -MF $(OBJ)/life_template.d -ptx -o $@ $<
	@sed -i -E '/inline asm$$/d; /^\s*$$/d; s/^\s+//; s/\s+/ /g' $@
$(OBJ)/gpu/cuda/life/program.c.o: $(LIFE_TEMPLATE)
$(OBJ)/gpu/cuda/life/program.c.o tidy/gpu/cuda/life/program.c: private OWN_CPPFLAGS += \
	-DLIFE_TEMPLATE_PATH='"$(LIFE_TEMPLATE)"'

# Each back end's table of kernels includes every header of gpu/kernels/, by way of this list.
KERNEL_HEADERS := $(BUILD)/generated/kernel_headers.h
KERNEL_TABLES := $(OBJ)/gpu/cuda/table.cu.o $(ISAS:%=$(OBJ)/isa/%/table.c.o) \
	tidy/gpu/cuda/table.cu tidy/gpu/cpu/isa/table.c

$(KERNEL_HEADERS): FORCE
	@mkdir -p $(@D); printf '#include "%s"\n' $(sort $(wildcard gpu/kernels/*.h)) >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@
$(KERNEL_TABLES): $(KERNEL_HEADERS)
$(KERNEL_TABLES): private OWN_CPPFLAGS += -I$(dir $(KERNEL_HEADERS))

define isa_rule
$(OBJ)/isa/$(1)/%.c.o: gpu/cpu/isa/%.c $(BUILD)/flags
	$$(call step,cc) $$(CC) $$(ALL_CFLAGS) $$(ISA_CFLAGS) $$(ISA_CFLAGS_$(1)) -DISA=$(1) \
		$$(if $$(filter $$*,$$(UNSANITIZED_KERNELS)),-fno-sanitize=all) -MMD -MP -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rule,$(isa))))

-include $(shell find $(OBJ) -name '*.d' 2>/dev/null)
