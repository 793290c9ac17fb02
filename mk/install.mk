# make install and make uninstall.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
LIBEXECDIR ?= $(PREFIX)/libexec
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
SYSCONFDIR ?= $(if $(filter /usr,$(PREFIX)),/etc,$(PREFIX)/etc)
UNITDIR ?= $(PREFIX)/lib/systemd/system
UDEVDIR ?= $(PREFIX)/lib/udev
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d
GSTREAMERDIR ?= $(LIBDIR)/gstreamer-1.0
# Debian's python3 searches /usr/lib/python3, and /usr/local/lib/python3.N for its own N.
PYTHONDIR ?= $(PREFIX)/lib/python3$(if $(filter /usr,$(PREFIX)),,$(PYTHON_MINOR))/dist-packages
PYTHON_MINOR = $(shell $(PYTHON) -c 'import sys; print(f".{sys.version_info.minor}")' 2>/dev/null)

CONFDIR := $(SYSCONFDIR)/shimmer
HELPERDIR := $(LIBEXECDIR)/shimmer
DOCDIR := $(DATADIR)/doc/shimmer
MANDIR := $(DATADIR)/man/man1
COMPLETIONDIR := $(DATADIR)/bash-completion/completions

NAMES := $(notdir $(PROGRAMS))
UNITS := shimmerd.socket \
	$(addsuffix .service,$(filter shimmerd shimmer-console shimmer-kms shimmer-web,$(NAMES)))

# Installs the template $(1) as $(2), with each @NAME@ filled in. $(3) has more for sed.
install_template = sed $(foreach name,BINDIR LIBDIR INCLUDEDIR HELPERDIR DOCDIR CONFDIR VERSION, \
	-e 's|@$(name)@|$($(name))|g') $(3) $(1) | install -D -m 644 /dev/stdin "$(DESTDIR)$(2)"

# Each unit comes twice: for the default instance, and as a template for others.
SANDBOX := -e '/@SANDBOX@/{r systemd/sandbox' -e 'd}'
AS_DEFAULT := -e 's/@INSTANCE@/default/g; s/@AT@//; s/@CONFIG@/shimmer/; s/@KMS_CONFIG@/kms/'
AS_TEMPLATE := -e 's/@INSTANCE@/%i/g; s/@AT@/@%i/; s/@CONFIG@/%i/; s/@KMS_CONFIG@/%i.kms/'
define install_unit
@$(call install_template,systemd/$(1).in,$(UNITDIR)/$(1),$(SANDBOX) $(AS_DEFAULT))
@$(call install_template,systemd/$(1).in,$(UNITDIR)/$(subst .,@.,$(1)),$(SANDBOX) $(AS_TEMPLATE))

endef

# A configuration that is already there is kept.
install_config = test -e "$(DESTDIR)$(CONFDIR)/$(notdir $(1))" || \
	install -D -m 644 -t "$(DESTDIR)$(CONFDIR)" $(1)

.PHONY: install uninstall

install: all
	install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS)
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(LIBRARIES)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libshimmer.so"
	$(if $(GSTREAMER_PLUGIN),install -D -m 644 -t "$(DESTDIR)$(GSTREAMERDIR)" $(GSTREAMER_PLUGIN))
	install -D -m 644 -t "$(DESTDIR)$(PYTHONDIR)/shimmer" clients/python/shimmer/*.py \
		clients/python/shimmer/py.typed
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" include/*.h
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/shimmer" include/*.varlink
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" docs/*.* conf/shimmer.conf
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/gallery" docs/gallery/*
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/examples" conf/examples/*
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/kms" conf/kms/*
	$(if $(MAN_PAGES),install -D -m 644 -t "$(DESTDIR)$(MANDIR)" $(MAN_PAGES))
	for name in $(NAMES); do \
		install -D -m 644 scripts/completion.bash "$(DESTDIR)$(COMPLETIONDIR)/$$name"; done
	install -D -m 644 systemd/shimmer.sysusers "$(DESTDIR)$(SYSUSERSDIR)/shimmer.conf"
	install -D -m 755 -t "$(DESTDIR)$(HELPERDIR)" scripts/create-nvidia-devices
	@$(call install_template,systemd/70-shimmer.rules.in,$(UDEVDIR)/rules.d/70-shimmer.rules)
	$(foreach unit,$(UNITS),$(call install_unit,$(unit)))
	@$(call install_template,clients/lib/shimmer.pc.in,$(LIBDIR)/pkgconfig/shimmer.pc)
	$(call install_config,conf/shimmer.conf)
	$(if $(WITH_DRM),$(call install_config,conf/kms/kms.conf))

# The configuration stays.
uninstall:
	rm -f $(foreach name,$(NAMES),"$(DESTDIR)$(BINDIR)/$(name)" "$(DESTDIR)$(MANDIR)/$(name).1" \
			"$(DESTDIR)$(COMPLETIONDIR)/$(name)") \
		$(foreach unit,$(UNITS) $(subst .,@.,$(UNITS)),"$(DESTDIR)$(UNITDIR)/$(unit)") \
		$(foreach header,$(notdir $(wildcard include/*.h)),"$(DESTDIR)$(INCLUDEDIR)/$(header)") \
		"$(DESTDIR)$(LIBDIR)"/libshimmer.* "$(DESTDIR)$(LIBDIR)/pkgconfig/shimmer.pc" \
		"$(DESTDIR)$(SYSUSERSDIR)/shimmer.conf" "$(DESTDIR)$(GSTREAMERDIR)/libgstshimmer.so" \
		"$(DESTDIR)$(UDEVDIR)/rules.d/70-shimmer.rules"
	rm -rf "$(DESTDIR)$(DATADIR)/shimmer" "$(DESTDIR)$(DOCDIR)" "$(DESTDIR)$(PYTHONDIR)/shimmer" \
		"$(DESTDIR)$(HELPERDIR)"
