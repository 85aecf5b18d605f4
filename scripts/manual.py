"""MkDocs hooks: they add the generated pages to the manual, and check its links into the source."""

import logging
import re
from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

from seqwalker_bringup.graph import ROBOT_ARGUMENTS, SIM_ARGUMENTS

ROOT = Path(__file__).resolve().parents[1]
DOCS, PACKAGES = ROOT / "docs", ROOT / "ros2_ws/src"
FROM_ROOT = {
    "index.md": ROOT / "README.md",
    "CHANGELOG.md": ROOT / "CHANGELOG.md",
    "CONTRIBUTING.md": ROOT / "CONTRIBUTING.md",
}
LINK = re.compile(r"\[([^\]\n]*)\]\((?!\w+:)([^)#\s]+)(#[^)\s]*)?\)")
ROS_REFERENCE = "<!-- The ROS reference -->"

log = logging.getLogger("mkdocs.hooks.manual")


def on_files(files: Files, config: MkDocsConfig) -> None:
    for name, path in FROM_ROOT.items():
        files.append(File.generated(config, name, abs_src_path=str(path)))


def on_page_markdown(markdown: str, page: Page, **_: object) -> str:
    """Pages link as they lie in the checkout. A source file is no page, so its path is shown."""
    source = FROM_ROOT.get(page.file.src_uri, DOCS / page.file.src_uri)
    pages = {path: name for name, path in FROM_ROOT.items()}

    def relink(link: re.Match[str]) -> str:
        text, target = link[1], (source.parent / link[2]).resolve()
        if target in pages or target.is_relative_to(DOCS):
            return f"[{text}]({pages.get(target) or target.relative_to(DOCS)}{link[3] or ''})"
        if not (target.exists() and target.is_relative_to(ROOT)):
            log.warning(f"{source.name} links to {link[2]}, which is not in the checkout")
            return text
        path = f"`{target.relative_to(ROOT)}`"
        return text if text == path else f"{text} ({path})"

    return LINK.sub(relink, markdown).replace(ROS_REFERENCE, "\n".join(_ros_reference()))


def _ros_reference() -> Iterator[str]:
    for title, folder in ("Actions", "action"), ("Services", "srv"), ("Messages", "msg"):
        yield f"## {title}\n"
        for path in sorted((PACKAGES / "seqwalker_interfaces" / folder).iterdir()):
            yield f"### {path.stem}\n\n```\n{path.read_text().rstrip()}\n```\n"
    for name, arguments in ("sim", SIM_ARGUMENTS), ("robot", ROBOT_ARGUMENTS):
        yield f"## Arguments of {name}.launch.py\n\n| argument | default | |\n|---|---|---|"
        for argument, (default, description) in arguments.items():
            yield f"| `{argument}` | {default and f'`{default}`'} | {description} |"
        yield ""
