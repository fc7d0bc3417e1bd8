"""Makes tui.png from a real run of all 20 systems on the sample. Needs Chromium and Pillow.

Run it from the project's folder: python docs/images/screenshot.py
"""

import asyncio
import math
import os
import re
import subprocess
import tempfile
from pathlib import Path

from PIL import Image

from btcwolf.tui.app import WolfApp

SIZE = 160, 49
MOVE = 5


async def picture() -> str:
    """The hunt with the lowest validation error, paused early on."""
    app = WolfApp()
    async with app.run_test(size=SIZE) as pilot:
        await pilot.press("r")
        while app.session.run is None or app.session.active:
            await pilot.pause(0.2)
        best = min(app.session.run.results.values(), key=lambda result: result.validation_ratio)
        app.pane.replay(best.system)
        app.pane.playback.seek(MOVE - 1)
        await pilot.press("right")
        return app.export_screenshot()


def photograph(svg: str, folder: Path) -> Image.Image:
    width, height = (math.ceil(float(n)) for n in re.findall(r'viewBox="0 0 (\S+) (\S+)"', svg)[0])
    svg = re.sub(r"@font-face\s*{[^}]*}", "", svg)  # installed fonts only
    svg = svg.replace("font-family: Fira Code,", "font-family: Fira Code, DejaVu Sans,")
    page, shot = folder / "page.html", folder / "shot.png"
    style = f"margin:0; width:{width}px; font-variant-ligatures:none"
    page.write_text(f'<meta charset="utf-8"><body style="{style}">{svg}', "utf-8")
    flags = [
        "--headless",
        "--hide-scrollbars",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)  # as root it will not start otherwise
    flags += [f"--window-size={width},{height + 200}", f"--screenshot={shot}"]
    flags += ["--default-background-color=00000000", f"--user-data-dir={folder / 'profile'}"]
    subprocess.run(["chromium", *flags, page.as_uri()], check=True, capture_output=True)
    return Image.open(shot).crop((0, 0, width, height))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["BTCWOLF_HOME"] = home
        image = photograph(asyncio.run(picture()), Path(home))
        image.save(Path(__file__).with_name("tui.png"), optimize=True)
