"""Encode pictures as an H.264 video that any player or browser opens."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO

import imageio_ffmpeg

from seqwalker.geometry import Array
from seqwalker.storage import replacing
from seqwalker.visualization.picture import SIZE

FRAMES_A_SECOND = 8
CLOSING_SECONDS = 2
OPTIONS = (
    f"-v error -f rawvideo -pix_fmt rgb24 -s {SIZE[0]}x{SIZE[1]} -r {FRAMES_A_SECOND} -i - "
    "-vcodec libx264 -pix_fmt yuv420p -preset veryfast -crf 18 -y"
)


class Video:
    """A video file that is written one picture at a time. Use it with `contextlib.closing`.

    The last picture is held for a moment, so that it can be read.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._closing = path, ExitStack()
        self.pictures = 0

    def add(self, picture: Array) -> None:
        if not self.pictures:
            self._encoder = self._closing.enter_context(_encoding(self._path))
        self.pictures += 1
        self._last = picture.tobytes()
        self._send_last()

    def close(self) -> None:
        with self._closing:
            for _ in range(CLOSING_SECONDS * FRAMES_A_SECOND if self.pictures else 0):
                self._send_last()

    def _send_last(self) -> None:
        with suppress(BrokenPipeError):  # A lost video need not end the run. Closing tells of it.
            self._encoder.write(self._last)


@contextmanager
def _encoding(path: Path) -> Iterator[IO[bytes]]:
    """Run ffmpeg, and yield its input. imageio's own writer would say nothing of a full disk."""
    with replacing(path) as scratch:
        # ffmpeg would take a relative name that starts with a dash for an option.
        command = [imageio_ffmpeg.get_ffmpeg_exe(), *OPTIONS.split(), scratch.resolve()]
        # Ctrl-C must not reach it, so that what was filmed is kept. Like Python, it is to get an
        # error and no signal from a write that fails.
        with Popen(
            command, stdin=PIPE, stderr=PIPE, process_group=0, restore_signals=False
        ) as ffmpeg:
            assert ffmpeg.stdin
            yield ffmpeg.stdin
            _, complaint = ffmpeg.communicate()
        if ffmpeg.returncode:
            raise OSError(complaint.decode(errors="replace") or "ffmpeg was killed")
