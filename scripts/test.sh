#!/usr/bin/env bash
# Runs every test, after installing what they need. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

if [[ $(uname) == Linux ]]; then
    need_packages "a C compiler, Vulkan and EGL drivers (Mesa's software ones will do), Xvfb, xdotool, and the \
X11 libraries xkbcommon, Xcursor and Xi" \
        gcc libc6-dev libvulkan1 mesa-vulkan-drivers libegl1 libegl-mesa0 libgl1-mesa-dri libgles2 \
        xvfb xdotool libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libxi6
    # Without it, Mesa's search for a Wayland display prints an error for every device.
    export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
else
    echo "The tests need a C compiler and a GPU. Those of the viewer's window run only on Linux." >&2
fi

cargo test --workspace --all-features --locked "$@"
