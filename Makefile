# The front door. CMake and Ninja do the work, in the folder BUILD.
#
#   make          build everything, benchmarks and examples included
#   make deps     install the Debian packages that are missing
#   make demo     install, build and run the demo
#   make test     install, build and run the tests; TESTS=regex picks some
#   make test-long   the same for the tests that take too long for CI
#   make test-sanitizers  the runtime's tests under AddressSanitizer, UBSan and ThreadSanitizer
#   make fuzz-readers     fuzz each reader for FUZZ_SECONDS; READERS="name ..." picks some
#   make bench    install, build and run the benchmarks; PEERS="name=folder ..." compares
#   make bench-checker   measure what the checker costs and finds, beside Oclgrind
#   make bench-numerics  measure numerical routines beside OpenBLAS and SciPy
#   make bench-cluster   measure the heat example beside MPI by hand
#   make bench-arrays    measure arrays beside NumPy and JAX
#   make bench-sycl      measure SYCL beside DPC++
#   make package  install, build and write a .deb and a .tar.gz in BUILD/package
#   make install  build, and copy Heddle to PREFIX (default /usr/local)
#   make bundle   install, build and pack the runtime, for machines without LLVM
#   make lint     install the linters and check all code; ONLY="folder ..." picks some
#   make format   format all code
#   make clean    remove BUILD

BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)
FUZZ_SECONDS ?= 900

.PHONY: all deps demo test test-long bench bench-arrays bench-checker bench-sycl bundle lint format clean
.PHONY: bench-cluster bench-numerics configure install linters numpy opencl package
.PHONY: fuzz-readers test-sanitizers test-address test-thread
.PHONY: sanitizer-tools configure-address configure-thread
# Packages are installed before anything is configured; Ninja and CTest run their own jobs.
.NOTPARALLEL:

build = cmake --build "$(BUILD)" --parallel $(JOBS)
linters = $(BUILD)/linters

all: configure
	$(build)

configure:
	@test -f "$(BUILD)/build.ninja" || cmake -S . -B "$(BUILD)" -G Ninja $(CMAKE_FLAGS)

deps:
	@.ci/install-packages .ci/packages.txt

demo: deps configure
	$(build) --target example_terrain
	"$(BUILD)/examples/terrain" "$(BUILD)/terrain.bmp"

# A real OpenCL device to test on. Without micromamba, those tests are counted as skipped.
opencl:
	@test -d "$(BUILD)/packages/opencl" || ! command -v micromamba >/dev/null || { \
	  echo "Installing intel-opencl-rt from conda-forge in $(BUILD)/packages/opencl" && \
	  micromamba create --yes --quiet --override-channels --channel conda-forge \
	    --prefix "$(abspath $(BUILD))/packages/opencl" intel-opencl-rt; }

# What arrays are compared with.
numpy:
	@cmp -s .ci/test-requirements.txt "$(BUILD)/packages/numpy/installed.txt" || { \
	  echo "Installing in $(BUILD)/packages/numpy:" $$(cat .ci/test-requirements.txt) && \
	  python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --upgrade \
	    --target "$(BUILD)/packages/numpy" -r .ci/test-requirements.txt && \
	  cp .ci/test-requirements.txt "$(BUILD)/packages/numpy/installed.txt"; }

ctest = ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure --no-tests=error

test: deps opencl numpy all
	$(ctest) $(if $(TESTS),--tests-regex '$(TESTS)',--label-exclude long)

test-long: deps opencl numpy all
	$(ctest) --label-regex long

sanitizer-tools: deps configure
	@.ci/install-packages tests/readers/packages.txt
	$(build) --target heddle heddle-compile heddle_devicelib

# Each sanitizer has a folder within BUILD, whose tools and packages it shares.
configure-address configure-thread: configure-%: sanitizer-tools
	@mkdir -p "$(BUILD)/$*" && ln -sfnT ../packages "$(BUILD)/$*/packages"
	@test -f "$(BUILD)/$*/build.ninja" || cmake -S . -B "$(BUILD)/$*" -G Ninja \
	  -DHEDDLE_SANITIZE=$* -DHEDDLE_ORDINARY_BUILD="$$(realpath "$(BUILD)")"

sanitized_programs = runtime cudart cudart_program driver native_loops native_memory native_algorithms
sanitized_tests = ^(runtime|cudart|driver|native_(loops|memory|algorithms))(\.|$$)

test-sanitizers: test-address test-thread
test-address test-thread: test-%: configure-%
	cmake --build "$(BUILD)/$*" --parallel $(JOBS) --target $(sanitized_programs)
	ctest --test-dir "$(BUILD)/$*" --parallel $(JOBS) --output-on-failure --no-tests=error \
	  --tests-regex '$(or $(TESTS),$(sanitized_tests))'

fuzz-readers: configure-address
	cmake --build "$(BUILD)/address" --parallel $(JOBS) --target fuzzers
	tests/readers/fuzz --build "$(BUILD)/address" --seconds $(FUZZ_SECONDS) --jobs $(JOBS) $(READERS)

compare = bench/speed/compare --nvcc "'$(BUILD)/bin/heddle' cc"

bench: deps all
	$(compare) $(addprefix --opencl ,$(PEERS))
	$(compare) $(addprefix --opencl ,$(PEERS)) --suite bench/fields
	$(compare) --through-ptx "$(BUILD)/lib/heddle/toolkit/lib64/libcuda.so.1"
	$(compare) --one-worker --only mandelbrot,monte_carlo,nbody
	OMP_WAIT_POLICY=passive "$(BUILD)/bench/beside-host"
	"$(BUILD)/bench/native"

bench-arrays: deps all
	python3 -m pip install --quiet --disable-pip-version-check --root-user-action=ignore --upgrade \
	  --target "$(BUILD)/packages/jax" -r bench/arrays/requirements.txt
	PYTHONPATH="$(BUILD)/packages/jax" bench/arrays/beside-peers "$(BUILD)/bench/arrays"

bench-numerics: deps numpy all
	PYTHONPATH="$(BUILD)/packages/numpy" bench/numerics/beside-scipy "$(BUILD)/bench/numerics"

bench-cluster: deps all
	bench/cluster/beside-mpi "$(BUILD)"

bench-checker: deps all
	@.ci/install-packages bench/checker/packages.txt
	bench/checker/cost --build "$(BUILD)"
	bench/checker/mutations --build "$(BUILD)"

bench-sycl: deps all
	test -d "$(BUILD)/packages/dpcpp" || micromamba create --yes --quiet --override-channels \
	  --channel conda-forge --prefix "$(abspath $(BUILD))/packages/dpcpp" dpcpp_linux-64 intel-opencl-rt
	bench/sycl/beside-dpcpp --build "$(BUILD)" --dpcpp "$(BUILD)/packages/dpcpp"

package: deps configure
	$(build) --target product
	cpack --config "$(BUILD)/CPackConfig.cmake"

install: configure
	$(build) --target product
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

bundle: deps configure
	$(build) --target bundle

linters: deps
	@.ci/install-packages .ci/lint-packages.txt
	@cmp -s .ci/lint-requirements.txt "$(linters)/installed.txt" || { \
	  echo "Installing in $(linters):" $$(cat .ci/lint-requirements.txt) && \
	  python3 -m venv "$(linters)" && \
	  "$(linters)/bin/pip" install --quiet --disable-pip-version-check -r .ci/lint-requirements.txt && \
	  cp .ci/lint-requirements.txt "$(linters)/installed.txt"; }

lint: linters all
	.ci/lint --build "$(BUILD)" --jobs $(JOBS) $(ONLY)

format: linters
	.ci/lint --build "$(BUILD)" --format $(ONLY)

# Only a folder that CMake or the linters made, whatever BUILD has been set to.
clean:
	@if test -f "$(BUILD)/CMakeLists.txt"; then echo "$(BUILD) holds sources; not removed"; false; \
	elif test -f "$(BUILD)/CMakeCache.txt" || test -d "$(linters)"; then rm -rf "$(BUILD)"; fi
