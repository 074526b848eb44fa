#!/usr/bin/env bash
# Runs the plugin's tests on Bevy 0.20, which needs a newer Rust than the rest. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

[[ $(uname) != Linux ]] || need_packages "a C compiler and a Vulkan driver" gcc libc6-dev libvulkan1 mesa-vulkan-drivers
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

manifest=integrations/bevy-0.20/Cargo.toml
test=(cargo test --manifest-path $manifest --target-dir target/bevy-0.20 --locked --features avian2d "$@")
least=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' $manifest)

is_new_enough() {
    printf '%s\n' "$least" "$(rustc --version | cut -d ' ' -f 2)" | sort --version-sort --check=quiet
}

is_new_enough && exec "${test[@]}"
for toolchain in $(rustup toolchain list --quiet 2>/dev/null); do
    RUSTUP_TOOLCHAIN=$toolchain is_new_enough && RUSTUP_TOOLCHAIN=$toolchain exec "${test[@]}"
done
echo "No installed Rust is as new as $least, so this runs in Debian 13." >&2
need_shared
exec "$shared/tools/trixie" target/trixie "${test[@]}"
