# shellcheck shell=bash
# Creates conda-forge environments in the user's cache folder, and builds molvolt in one.
# Sourced by install, run, run-tests, .ci/run and the scripts beside it.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/molvolt
# Named after its contents, so that checkouts of different ages do not undo each other's.
environment=$cache/env-$(cksum <"$root/environment.yml" | cut -d ' ' -f 1)
compiler=$environment/bin/x86_64-conda-linux-gnu
toolchain=(
    "-DCMAKE_PREFIX_PATH=$environment" "-DCMAKE_C_COMPILER=$compiler-gcc" "-DCMAKE_CXX_COMPILER=$compiler-g++"
    "-DCMAKE_CXX_COMPILER_LAUNCHER=$environment/bin/ccache"
)

say() { printf 'molvolt: %s\n' "$*" >&2; }
fail() { say "$@" && exit 1; }

# Installs micromamba with py-rattler, the conda project's installer for Python.
bootstrap_micromamba() {
    local work=$cache/bootstrap
    say "no micromamba, mamba or conda was found; fetching micromamba"
    rm -rf "$work"
    mkdir -p "$work"
    local pip=(python3 -m pip)
    if "${pip[@]}" --version &>/dev/null; then
        :
    elif python3 -m venv "$work/venv" &>/dev/null; then
        pip=("$work/venv/bin/python" -m pip)
    elif (cd "$work" && apt-get download python3-pip-whl && dpkg-deb -x ./*.deb deb && python3 -V) &>/dev/null; then
        # Debian and Ubuntu come with a Python that has neither, but pip's wheel runs as it is.
        pip=(python3 "$(echo "$work"/deb/usr/share/python-wheels/pip-*.whl)/pip")
    else
        fail "this needs one of micromamba, mamba or conda, or else Python 3 with pip or venv"
    fi
    "${pip[@]}" install --quiet --no-cache-dir --only-binary :all: --target "$work/site" 'py-rattler<1'
    PYTHONPATH=$work/site XDG_CACHE_HOME=$work/cache python3 "$root/tools/fetch_micromamba.py" "$cache/micromamba"
    rm -rf "$work"
}

# Sets $installer.
find_installer() {
    for installer in micromamba mamba conda "${MAMBA_EXE-}" "${CONDA_EXE-}" "$cache/micromamba/bin/micromamba"; do
        command -v "$installer" >/dev/null && return
    done
    bootstrap_micromamba
}

# create_environment NAME FILE: makes $cache/NAME hold the packages that FILE lists, unless it does.
create_environment() {
    local prefix=$cache/$1 file=$2 packages
    is_made() { [[ -f $prefix/.made-from && $(<"$prefix/.made-from") == "$(<"$file")" ]]; }
    is_made && return
    mkdir -p "$cache"
    (
        flock 9
        is_made && exit
        find_installer
        say "creating the environment $prefix; this is done once, and may take some minutes"
        rm -rf "$prefix"
        mapfile -t packages < <(sed -n 's/^  - //p' "$file")
        # Packages are kept beside the environment unless the user has a place for them. A machine
        # with no NVIDIA driver, or an old one, gets the same packages as any other.
        [[ $installer != "$cache"/* ]] || export MAMBA_ROOT_PREFIX=$cache/packages
        CONDA_OVERRIDE_CUDA=13.0 "$installer" create --yes --prefix "$prefix" --override-channels \
            --channel conda-forge "${packages[@]}"
        cp "$file" "$prefix/.made-from"
    ) 9>"$cache/lock" >&2
}

# $MOLVOLT_GPUS; or the first card's architecture, if CUDA 13 can compile for it; or CMakeLists.txt's default.
gpu_architecture() {
    [[ -z ${MOLVOLT_GPUS-} ]] || { echo "$MOLVOLT_GPUS" && return; }
    local capability
    capability=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1) || true
    if "$environment/bin/nvcc" --list-gpu-arch | grep -qx "compute_${capability/./}"; then
        echo "${capability/./}"
    else
        echo "90-real;75-virtual"
    fi
}

# Runs a command with the environment's tools, and with nothing from another that may be active.
in_environment() {
    env -u CFLAGS -u CXXFLAGS -u CPPFLAGS -u LDFLAGS -u NVCC_PREPEND_FLAGS -u CMAKE_PREFIX_PATH -u CONDA_PREFIX \
        PATH="$environment/bin:$PATH" CCACHE_DIR="$cache/ccache" CCACHE_BASEDIR="$root" "$@"
}

# build TARGET...: builds in $root/build. The binary finds its libraries with nothing activated.
# With MOLVOLT_UNITY=OFF the first build is slower, and an edit then recompiles only its own file.
build() {
    [[ $(uname -sm) == "Linux x86_64" ]] || fail "molvolt builds on x86-64 Linux, and this is $(uname -sm)"
    create_environment "${environment##*/}" "$root/environment.yml"
    local options=(
        -S "$root" -B "$root/build" -G Ninja --log-level=WARNING "${toolchain[@]}" -DMOLVOLT_CUDA=ON
        "-DCMAKE_CUDA_COMPILER=$environment/bin/nvcc" "-DCMAKE_CUDA_HOST_COMPILER=$compiler-g++"
        "-DCMAKE_CUDA_COMPILER_LAUNCHER=$environment/bin/ccache" "-DCMAKE_CUDA_ARCHITECTURES=$(gpu_architecture)"
        "-DMOLVOLT_WERROR=${MOLVOLT_WERROR:-OFF}" "-DCMAKE_UNITY_BUILD=${MOLVOLT_UNITY:-ON}"
        -DMOLVOLT_PYTHON=ON "-DPython_EXECUTABLE=$environment/bin/python"
    )
    if [[ $(cat "$root/build/.options" 2>/dev/null) != "$(printf '%s\n' "${options[@]}")" ]]; then
        say "configuring"
        rm -f "$root/build/.options"  # so that an interruption is not taken for a finished set-up
        in_environment cmake --fresh "${options[@]}" >&2
        printf '%s\n' "${options[@]}" >"$root/build/.options"
    fi
    in_environment ninja -C "$root/build" -j "$(nproc)" "$@" >&2
}

# build_with_clang FOLDER FLAGS "TARGET..." [OPTION...]: without CUDA and MPI, for a sanitizer.
build_with_clang() {
    create_environment "${environment##*/}" "$root/environment.yml"
    create_environment lint "$root/tools/lint.yml"
    local flags="--driver-mode=g++ --no-default-config --gcc-toolchain=$environment"
    flags+=" --sysroot=$environment/x86_64-conda-linux-gnu/sysroot -gline-tables-only -D_GLIBCXX_ASSERTIONS"
    in_environment cmake -S "$root" -B "$root/$1" -G Ninja --log-level=WARNING "${toolchain[@]}" -DCMAKE_BUILD_TYPE= \
        "-DCMAKE_CXX_COMPILER=$cache/lint/bin/clang-22" "-DCMAKE_CXX_FLAGS=$flags -fno-sanitize-recover=all $2" \
        -DMOLVOLT_SANITIZED=ON -DMOLVOLT_CUDA=OFF -DMOLVOLT_MPI=OFF -DCMAKE_UNITY_BUILD=ON "${@:4}" >&2
    local targets
    read -ra targets <<<"$3"
    in_environment ninja -C "$root/$1" -j "$(nproc)" --quiet "${targets[@]}" >&2
}

# add_python_package FOLDER: to an installation. Python 3.11 has no stable interface for nanobind, so it gets a module of
# its own, beside the one for all later versions.
add_python_package() {
    local module=$root/build/module-for-3.11
    in_environment cmake --install "$root/build" --prefix "$1" --strip --component python >/dev/null
    in_environment cmake --fresh -S "$root/library/python" -B "$module" -G Ninja --log-level=WARNING "${toolchain[@]}" \
        -DCMAKE_BUILD_TYPE=Release "-Dmolvolt_DIR=$1/lib/cmake/molvolt" "-DPython_EXECUTABLE=$cache/package/bin/python" \
        "-Dnanobind_ROOT=$("$environment/bin/python" -m nanobind --cmake_dir)" -Wno-unused-cli >/dev/null
    in_environment ninja -C "$module" --quiet >&2
    cp "$module"/python/molvolt/_core.cpython-311-*.so "$1/python/molvolt/"
}

# lay_out KIND FOLDER: builds, and installs into an empty folder. tools/lay_out.py lists the kinds.
lay_out() {
    build molvolt molvolt_api molvolt-python
    create_environment package "$root/tools/package.yml"
    in_environment cmake --install "$root/build" --prefix "$2" --strip >/dev/null
    [[ $1 != wheel && $1 != conda ]] || add_python_package "$2"
    PATH=$cache/package/bin:$PATH "$environment/bin/python" -B "$root/tools/lay_out.py" "$1" "$2" "$environment"
}
