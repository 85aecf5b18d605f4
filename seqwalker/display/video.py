"""Pictures into an H.264 file that any player or browser opens."""

from pathlib import Path

import imageio_ffmpeg
import numpy as np

from seqwalker.display.picture import SIZE
from seqwalker.geometry import Array

FRAMES_A_SECOND = 8
CLOSING_SECONDS = 2


class Video:
    """Use it with `contextlib.closing`. The last picture is held, so that it can be read."""

    def __init__(self, path: Path) -> None:
        # ffmpeg would take a relative name that starts with a dash for an option.
        self._writer = imageio_ffmpeg.write_frames(
            str(path.resolve()), SIZE, fps=FRAMES_A_SECOND, quality=6
        )
        self._writer.send(None)
        self.pictures = 0
        self._last: Array | None = None

    def add(self, picture: Array) -> None:
        self.pictures += 1
        self._last = np.ascontiguousarray(picture)
        self._writer.send(self._last)

    def close(self) -> None:
        if self._last is not None:
            for _ in range(CLOSING_SECONDS * FRAMES_A_SECOND):
                self._writer.send(self._last)
        self._writer.close()
