# make install and make uninstall.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
SYSCONFDIR ?= $(if $(filter /usr,$(PREFIX)),/etc,$(PREFIX)/etc)
UNITDIR ?= $(PREFIX)/lib/systemd/system
SYSUSERSDIR ?= $(PREFIX)/lib/sysusers.d

CONFIG_FILE := $(SYSCONFDIR)/shimmer/shimmer.conf
DOCDIR := $(DATADIR)/doc/shimmer

# Installs the template $(1) as $(2), with each @NAME@ filled in.
install_template = sed $(foreach name,BINDIR LIBDIR INCLUDEDIR DOCDIR CONFIG_FILE VERSION, \
	-e 's|@$(name)@|$($(name))|g') $(1) | install -D -m 644 /dev/stdin "$(DESTDIR)$(2)"

.PHONY: install uninstall

# A configuration that is already there is kept.
install: all
	install -D -m 755 -t "$(DESTDIR)$(BINDIR)" $(PROGRAMS)
	install -D -m 644 -t "$(DESTDIR)$(LIBDIR)" $(LIBRARIES)
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libshimmer.so"
	install -D -m 644 -t "$(DESTDIR)$(INCLUDEDIR)" include/*.h
	install -D -m 644 -t "$(DESTDIR)$(DATADIR)/shimmer" include/*.varlink
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)" docs/*.md conf/shimmer.conf
	install -D -m 644 -t "$(DESTDIR)$(DOCDIR)/examples" conf/examples/*
	install -D -m 644 -t "$(DESTDIR)$(UNITDIR)" systemd/shimmerd.socket
	install -D -m 644 systemd/shimmer.sysusers "$(DESTDIR)$(SYSUSERSDIR)/shimmer.conf"
	@$(call install_template,systemd/shimmerd.service.in,$(UNITDIR)/shimmerd.service)
	@$(call install_template,clients/lib/shimmer.pc.in,$(LIBDIR)/pkgconfig/shimmer.pc)
	test -e "$(DESTDIR)$(CONFIG_FILE)" || \
		install -D -m 644 conf/shimmer.conf "$(DESTDIR)$(CONFIG_FILE)"

# The configuration stays.
uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/shimmerd" "$(DESTDIR)$(BINDIR)/shimmerctl" \
		$(foreach viewer,cat term view,"$(DESTDIR)$(BINDIR)/shimmer-$(viewer)") \
		"$(DESTDIR)$(LIBDIR)"/libshimmer.* "$(DESTDIR)$(LIBDIR)/pkgconfig/shimmer.pc" \
		$(foreach header,$(notdir $(wildcard include/*.h)),"$(DESTDIR)$(INCLUDEDIR)/$(header)") \
		"$(DESTDIR)$(UNITDIR)"/shimmerd.s* "$(DESTDIR)$(SYSUSERSDIR)/shimmer.conf"
	rm -rf "$(DESTDIR)$(DATADIR)/shimmer" "$(DESTDIR)$(DOCDIR)"
