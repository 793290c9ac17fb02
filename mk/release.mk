# make dist, make deb and make test-deb.

RELEASE := shimmer-$(VERSION)
DIST := $(BUILD)/$(RELEASE).tar.gz
DEBS := $(BUILD)/deb
DIST_FILES := Makefile README.md CONTRIBUTING.md biome.jsonc ruff.toml .ci .clang-format .clang-tidy \
	.gitattributes .gitignore clients common conf daemon debian docs gpu include mk scripts systemd tests

.PHONY: dist deb test-deb

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(DIST) --sort=name --owner=0 --group=0 --exclude=__pycache__ \
		--transform 's|^|$(RELEASE)/|' $(DIST_FILES)

# The packages are built from the archive, which shows that the archive is complete. lintian is not
# given the .changes file, which describes an upload to Debian and which Ubuntu's lintian rejects.
deb: dist
	@scripts/install-packages build deb
	rm -rf $(DEBS)
	@mkdir -p $(DEBS)
	tar --extract --file $(DIST) --directory $(DEBS)
	cd $(DEBS)/$(RELEASE) && env -u MAKEFLAGS -u MFLAGS -u MAKELEVEL -u BUILD \
		dpkg-buildpackage --build=binary --no-sign
	lintian --fail-on error $(DEBS)/*.deb
	@ls $(DEBS)/*.deb

# The packages are built in one minimal system and tried in another. Both are kept for the next run.
SUITE ?= trixie
MIRROR ?=
ROOTS := $(BUILD)/roots/$(SUITE)
in_root = tests/deb/in-root $(SUITE) '$(MIRROR)' $(ROOTS)/$(1) $(RELEASE)/tests/deb/$(1)

test-deb: dist
	@scripts/install-packages root
	rm -rf $(ROOTS)/$(RELEASE)
	@mkdir -p $(ROOTS)
	tar --extract --file $(DIST) --directory $(ROOTS)
	$(call in_root,build) $(RELEASE)
	$(call in_root,check) $(RELEASE)/build/deb
