#!/usr/bin/env bash
# bench.sh SUITE [FIGURE]...: runs a suite with its baselines, prints a table, and ends with
# one line of JSON. Names after the suite choose figures by their beginning.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

if (($# == 0)); then
    echo "usage: scripts/bench.sh effects|frame|games|maps|path|peers|queries|rules|sprites|terrain|voxels|web|world [FIGURE]..." >&2
    exit 2
fi
[[ $(uname) != Linux ]] || need_packages "a C compiler and a Vulkan driver" gcc libc6-dev libvulkan1 mesa-vulkan-drivers
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
# The real maps are in its folder `corpus`. Without them, the figures that need one fail and the others still run.
export TILEWRIGHT_SHARED=${TILEWRIGHT_SHARED:-../shared}
world=target/bench-world
bench=(cargo run --release --locked --package tilewright-bench --)

case $1 in
peers)
    "${bench[@]}" make-world $world
    exec cargo run --release --locked --manifest-path integrations/bevy/peers/Cargo.toml --target-dir target/bevy \
        -- $world "${@:2}"
    ;;
games) need_packages "GNU time" time ;;
maps) need_packages "Tiled's tmxrasterizer, and GNU time" tiled time ;;
web) scripts/web.sh build ;;
esac
if [[ $1 == @(games|maps|web) ]]; then
    cargo build --release --locked --package tilewright-cli --package tilewright-bench
fi
"${bench[@]}" "$1" $world "${@:2}"
