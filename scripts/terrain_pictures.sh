#!/usr/bin/env bash
# Draws the pictures of docs/terrain.md. An argument names a `tilewright` to use in place of building one.
set -euo pipefail
cd "$(dirname "$0")/.."

tilewright=("${@:-cargo}")
(($#)) || tilewright+=(run --quiet --)
for name in square rounded noise voronoi outlined soft joined joined-noise varied standard binary minimal rpgmaker; do
    "${tilewright[@]}" terrain docs/terrain/art.toml $name --against sand --scale 2 --preview docs/terrain/$name.png
done
