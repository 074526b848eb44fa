# Shared by the other scripts, which source it from the project's root.
# shellcheck shell=bash

# need_packages WHAT PACKAGE...: installs those that are missing on Debian or Ubuntu, and elsewhere says WHAT.
need_packages() {
    local what=$1 package missing=() as_root=()
    shift
    if ! command -v apt-get >/dev/null; then
        echo "This needs $what. Install them if it fails." >&2
        return
    fi
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    echo "Installing ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq >&2
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Builds target/debug/tilewright as the tests do, so that neither builds it again.
need_command() {
    scripts/test.sh --test command --no-run
}

# Sets $python to an interpreter that has the packages in scripts/requirements.txt.
need_python() {
    local environment=target/python
    python=$environment/bin/python
    cmp -s scripts/requirements.txt $environment/requirements.txt && return
    need_packages "Python 3.11 or later" python3 python3-venv
    python3 -m venv --clear $environment
    $python -m pip install --quiet --requirement scripts/requirements.txt >&2
    cp scripts/requirements.txt $environment/
}

# Sets $shared to the folder of the corpus and the reference tools, which are not part of this repository.
need_shared() {
    shared=${TILEWRIGHT_SHARED:-../shared}
    if [[ ! -f $shared/tools/make_world.py ]]; then
        echo "This needs the corpus and its tools in $shared. Set TILEWRIGHT_SHARED if they are elsewhere." >&2
        exit 1
    fi
}

# Sets $world to a folder with the reference tools' 7680x5120 world. The benchmarks generate their own.
need_world() {
    world=target/reference-world
    [[ -f $world/world.tmx ]] && return
    need_shared
    need_python
    $python "$shared/tools/make_world.py" $world
}

# Puts a Rust that can build for wasm32 first on the PATH.
need_wasm() {
    local target=wasm32-unknown-unknown environment=$PWD/target/web-rust
    [[ -d $(rustc --print target-libdir --target $target) ]] && return
    if [[ ! -d $environment/lib/rustlib/$target ]]; then
        rustup target add $target >&2 && return
        if ! command -v micromamba >/dev/null; then
            echo "This needs Rust's target $target, or micromamba to take it from conda-forge." >&2
            exit 1
        fi
        micromamba create --yes --quiet --prefix "$environment" --channel conda-forge \
            rust=1.96.0 rust-std-$target=1.96.0 >&2
    fi
    PATH=$environment/bin:$PATH
}
