"""Users' text is shown, and never obeyed. The evaluation's report is tested with the rest of it."""

import html
import re

import numpy as np
import pytest
from markdown_it import MarkdownIt

from seqwalker.actions import Action, Mode
from seqwalker.errors import InputError, one_line_errors
from seqwalker.language.reader import cut_phrases
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.record import StepRecord
from seqwalker.visualization.picture import CAMERA_SIZE, Painter
from seqwalker.visualization.terminal import following, print_table
from seqwalker_training.ablation.study import Study
from seqwalker_training.ablation.tables import print_tables, write_tables

MARKUP = "[red]bed[/blue] :sofa: <b>&amp;</b> *a* _b_ `c` [d](e) ~~f~~ $\\g$ {0} %s \\| #"
ESCAPES = "\x1b[2Jbed\x9b\a\u202e\nsofa"
SPELT_OUT = r"\x1b[2Jbed\x9b\x07\u202e sofa"


@pytest.fixture(autouse=True)
def wide_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "500")


def test_progress_shows_markup_and_loses_escape_codes(capsys):
    phrases = cut_phrases(f"\x1b]0;title\a\x1b[31m{MARKUP}\x1b[0m", "none")
    with following(phrases) as report:
        report(0, 0, "explore", "forward")
    assert capsys.readouterr().err.strip() == f"[1/1] {MARKUP}"


def test_a_refusal_spells_them_out(capsys):
    with pytest.raises(SystemExit), one_line_errors():
        raise InputError(f"episode {ESCAPES} café")
    assert capsys.readouterr().err == f"seqwalker: episode {SPELT_OUT} café\n"


def test_so_does_a_table(capsys):
    print_table([MARKUP, ESCAPES], [[ESCAPES, MARKUP]])
    shown = capsys.readouterr().out
    assert shown.count(MARKUP) == shown.count(SPELT_OUT) == 2


def test_a_studys_titles_and_rows_read_in_markdown_as_they_were_written(tmp_path, capsys):
    table = {"title": MARKUP + ESCAPES, "measure": "routes", "rows": {MARKUP: "a", ESCAPES: "a"}}
    study = Study.model_validate({"conditions": {"a": {}}, "tables": {"one": table}})
    figures = {("routes", "a"): {"episodes": 1, "episodes_sha256": "0"}}
    write_tables(study, figures, tmp_path)
    page = MarkdownIt("js-default", {"html": True}).render((tmp_path / "tables.md").read_text())
    title, *cells = (html.unescape(text) for text in re.findall("<(?:h2|td)>([^<]*)</", page))
    assert title.startswith(MARKUP + SPELT_OUT) and cells[::4] == [MARKUP, SPELT_OUT]
    print_tables(study, figures)
    assert "\x1b" not in capsys.readouterr().out


@pytest.mark.parametrize("text", [MARKUP, ESCAPES, "W" * 20_000, "去厨房 🛋"], ids=range(4))
def test_a_videos_caption_is_drawn_under_the_pictures_and_nowhere_else(text):
    scene_map = SceneMap(0.1)
    scene_map.window((0, 0), 1)
    did = {"action": Action.FORWARD, "mode": Mode.EXPLORE, "collided": False, "seconds": 0}
    step, rgb = StepRecord(pose=(0, 0, 0), z=0, phrase=0, **did), np.zeros((8, 8, 3), np.uint8)
    usual, unusual = (
        Painter(cut_phrases(one), [], "predicted").paint(rgb, scene_map, step)
        for one in ("Go.", text)
    )
    rows = np.flatnonzero((usual != unusual).any(axis=(1, 2)))
    assert rows.min() > CAMERA_SIZE[1] + 40
