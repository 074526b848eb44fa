#!/usr/bin/env bash
# bevy-web.sh EXAMPLE...: builds examples of the Bevy plugin for a browser, each into target/bevy-web/site/EXAMPLE.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

if (($# == 0)); then
    echo "usage: scripts/bevy-web.sh EXAMPLE..." >&2
    exit 2
fi

need_wasm
cargo build --locked --manifest-path integrations/bevy/Cargo.toml --target-dir target/bevy-web \
    --target wasm32-unknown-unknown --features avian2d "${@/#/--example=}"
for example in "$@"; do
    site=target/bevy-web/site/$example
    cargo run --locked --manifest-path web/Cargo.toml --target-dir target/web --package bindgen -- \
        "target/bevy-web/wasm32-unknown-unknown/debug/examples/$example.wasm" "$site"
    cp -R integrations/bevy/assets "$site"
    cat >"$site/index.html" <<HTML
<!doctype html>
<link rel="icon" href="data:,">
<body style="margin: 0"><script type="module">import start from "./$example.js"; start();</script></body>
HTML
done
