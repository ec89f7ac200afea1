# For OpenBench, which runs `make EXE=NAME` in this folder and then `./NAME bench`.
EXE ?= plywire
SUFFIX := $(if $(filter Windows_NT,$(OS)),.exe)

.PHONY: openbench
openbench:
	cargo rustc --locked --release --bin plywire -- --emit "link=$(abspath .)/$(EXE)$(SUFFIX)"
