#!/usr/bin/env bash
# bench.sh SUITE [FIGURE]...: runs a suite with its baselines, prints a table, and ends with
# one line of JSON. Names after the suite choose figures by their beginning.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

if (($# == 0)); then
    echo "usage: scripts/bench.sh frame|maps|path|peers|sprites|terrain|voxels|web|world [FIGURE]..." >&2
    exit 2
fi
[[ $(uname) != Linux ]] || need_packages "a C compiler and a Vulkan driver" gcc libc6-dev libvulkan1 mesa-vulkan-drivers
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
need_world
if [[ $1 == peers ]]; then
    exec cargo run --release --locked --manifest-path integrations/bevy/peers/Cargo.toml --target-dir target/bevy \
        -- "$world" "${@:2}"
elif [[ $1 == path ]]; then
    need_shared
    export TILEWRIGHT_SHARED=$shared
elif [[ $1 == maps ]]; then
    need_packages "Tiled's tmxrasterizer, and GNU time" tiled time
    need_shared
    export TILEWRIGHT_SHARED=$shared
    cargo build --release --locked --package tilewright-cli --package tilewright-bench
elif [[ $1 == web ]]; then
    need_shared
    export TILEWRIGHT_SHARED=$shared
    scripts/web.sh build
    cargo build --release --locked --package tilewright-cli --package tilewright-bench
fi
cargo run --release --locked --package tilewright-bench -- "$1" "$world" "${@:2}"
