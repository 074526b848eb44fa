#!/usr/bin/env bash
# check-release.sh [STAGE]...: the checks that are too slow for .ci/run. Run them all before a release, and a stage
# after a change to what it checks.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh
source scripts/stages.sh
export CARGO_INCREMENTAL=0 XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}

stage_tiled() {
    need_command
    need_python
    [[ -n ${TMXRASTERIZER:-} ]] || need_packages "Tiled's tmxrasterizer" tiled
    $python scripts/check_tiled.py target/debug/tilewright
    need_shared
    need_world
    $python scripts/check_export.py target/debug/tilewright "$shared" "$world" target/tmp/exports
    scripts/test.sh --test tiled -- --ignored the_tiled_crate_reads
}

stage_tutorial() {
    need_command
    need_python
    need_packages "Tiled's tmxrasterizer" tiled
    $python scripts/tutorial_pictures.py target/debug/tilewright target/tmp/tutorial
}

stage_saves() {
    scripts/test.sh --test command --test world -- --ignored --nocapture a_hundred_killed a_large_save_gives_up
}

stage_fuzz() {
    need_packages "a C++ compiler, for libFuzzer" g++
    PATH=$PATH:$PWD/target/tools/bin
    command -v cargo-fuzz >/dev/null || cargo install --locked --root target/tools cargo-fuzz
    for target in $(cargo fuzz list); do
        mkdir -p "fuzz/corpus/$target"
        cargo fuzz run --sanitizer none "$target" "fuzz/corpus/$target" "fuzz/seeds/$target" -- \
            -dict=fuzz/numbers.dict -max_total_time="${FUZZ_SECONDS:-60}" -timeout=20 -verbosity=0
    done
}

stage_bevy() {
    scripts/test-bevy.sh
    scripts/test-bevy-0.20.sh
    RUSTDOCFLAGS="-D warnings" cargo doc --manifest-path integrations/bevy/Cargo.toml --target-dir target/bevy \
        --no-deps --locked --features avian2d
    # A game may take the plugin with none of its features.
    cargo build --manifest-path integrations/bevy/Cargo.toml --target-dir target/bevy --locked --no-default-features \
        --example tiled
}

stage_browser() {
    need_command
    need_python
    need_shared
    need_packages "Chromium" chromium
    scripts/bevy-web.sh tiled dungeon platformer
    $python scripts/check_web.py target/debug/tilewright target/bevy-web/site "$shared" bevy
}

stage_peers() {
    cargo clippy --manifest-path integrations/bevy/peers/Cargo.toml --target-dir target/bevy --locked -- -D warnings
}

stage_toolchain() {
    for toolchain in $(rustup toolchain list --quiet 2>/dev/null); do
        [[ $(rustc "+$toolchain" --version) != "$(rustc --version)" ]] || continue
        RUSTUP_TOOLCHAIN=$toolchain CARGO_TARGET_DIR=target/$toolchain scripts/test.sh
        return
    done
    echo "Skipped: rustup has no second version of Rust. Try \`rustup toolchain install beta\`." >&2
}

run_stages "tiled tutorial saves fuzz bevy browser peers toolchain" "$@"
