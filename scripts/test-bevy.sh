#!/usr/bin/env bash
# Runs the Bevy plugin's tests, off screen, after installing what they need. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

[[ $(uname) != Linux ]] || need_packages "a C compiler and a Vulkan driver" gcc libc6-dev libvulkan1 mesa-vulkan-drivers
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

cargo test --manifest-path integrations/bevy/Cargo.toml --target-dir target/bevy --locked --features avian2d "$@"
