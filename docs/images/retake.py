"""Take a picture of a report with Chromium: `python docs/images/retake.py out/demo/report.html`."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("report", type=Path)
    parser.add_argument("--out", type=Path, default=Path(__file__).with_name("report.png"))
    parser.add_argument("--size", default="1440,900", help="width,height")
    parser.add_argument("--dark", action="store_true")
    given = parser.parse_args()
    browser = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if browser is None:
        sys.exit("Chromium is not on PATH. Install it.")
    if not given.report.is_file():
        sys.exit(f"{given.report} does not exist. Run make demo first.")
    with tempfile.TemporaryDirectory() as profile:
        flags = ["--headless", "--disable-gpu", "--hide-scrollbars", "--no-first-run", f"--user-data-dir={profile}"]
        flags += [f"--window-size={given.size}", f"--screenshot={given.out.resolve()}", *_QUIET]
        flags += [f"--blink-settings=preferredColorScheme={0 if given.dark else 1}"]
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            flags.append("--no-sandbox")  # Chromium does not start as root without it.
        subprocess.run([browser, *flags, given.report.resolve().as_uri()], check=True, capture_output=True)
    print(given.out)


if __name__ == "__main__":
    main()
