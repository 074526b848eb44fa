#!/usr/bin/env python3
"""Check the web example and the page of `tiles` in Chromium: check_web.py TILEWRIGHT SITE SHARED [GROUP...].

SITE is what scripts/web.sh built, and SHARED has the corpus. The groups are tiles, painting and viewing, by default
all. The group bevy takes the SITE of scripts/bevy-web.sh instead. Screenshots go beside SITE. Exits 1 if a check fails.
"""

import os
import shutil
import sys
import tempfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect, sync_playwright
from web_checks import bevy, painting, tiles, viewing
from web_checks.rig import PATIENCE_MS, Rig

OWN_GROUPS = {"tiles": tiles.run, "painting": painting.run, "viewing": viewing.run}
GROUPS = {**OWN_GROUPS, "bevy": bevy.run}
FLAGS = [
    "--use-angle=swiftshader",
    "--enable-unsafe-swiftshader",
    "--enable-unsafe-webgpu",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-webgpu-adapter=swiftshader",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def main() -> None:
    if len(sys.argv) < 4 or not set(sys.argv[4:]) <= set(GROUPS):
        sys.exit(__doc__)
    command, site, shared = (Path(arg).resolve() for arg in sys.argv[1:4])
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium") or sys.exit("Install chromium, or set CHROMIUM.")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        root = Path(folder)
        (root / "site").symlink_to(site)
        (root / "corpus").symlink_to(shared / "corpus")
        # A check that intercepts requests starts from this page.
        (root / "empty.html").write_text('<link rel="icon" href="data:,">')
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        rig = Rig(command, root, f"http://127.0.0.1:{server.server_port}/", browser, site.parent / "screenshots")
        expect.set_options(timeout=PATIENCE_MS)
        for name in sys.argv[4:] or OWN_GROUPS:
            GROUPS[name](rig)


if __name__ == "__main__":
    main()
