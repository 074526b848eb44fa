#!/usr/bin/env bash
# web.sh [PORT]: builds the web example into target/web/site, and serves it on localhost.
# web.sh build: only builds it.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

port=${1:-8000}
if [[ ! $port =~ ^(build|[0-9]+)$ ]]; then
    echo "usage: scripts/web.sh [PORT|build]" >&2
    exit 2
fi

need_wasm
site=target/web/site
options=(--locked --manifest-path web/Cargo.toml --target-dir target/web)
cargo build "${options[@]}" --release --target wasm32-unknown-unknown
cargo run "${options[@]}" --package bindgen -- target/web/wasm32-unknown-unknown/release/tilewright_web.wasm $site
cp web/page/* $site

[[ $port != build ]] || exit 0
need_packages "Python 3" python3
exec python3 -m http.server --bind 127.0.0.1 --directory $site "$port"
