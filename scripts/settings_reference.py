"""Print the reference of all settings: python scripts/settings_reference.py > docs/settings.md"""

import inspect
import json
from collections.abc import Iterable
from typing import Literal, get_args, get_origin

from pydantic.fields import FieldInfo

from seqwalker.config import Config
from seqwalker.config.settings import COMMON, Settings

INTRODUCTION = """\
# Settings

<!-- Generated: python scripts/settings_reference.py > docs/settings.md -->

`--config` takes `default`, `paper`, `r2r` or a YAML file that holds only what differs, and `--set`
changes one value. In ROS, each setting is a parameter under its dotted name.

```
seqwalker run "Find the desk." --config mine.yaml --set camera.pitch_deg=20
```

```yaml
# mine.yaml
robot:
  radius_m: 0.25
```

A name ends in its unit: `_m` is metres, `_s` seconds, `_deg` degrees, `_m_s` metres a second and
`_rad_s` radians a second. `null` is unset.
"""
ADVANCED = """\
## Advanced settings

These tune the algorithms and serve experiments. They may change from one release to the next,
unless another page of the manual names them.
"""


def reference() -> str:
    """The common settings in one table, and then the others by group."""
    config = Config()
    defaults = config.model_dump(mode="json") | config.flat()
    groups = {name: type(value) for name, value in config if isinstance(value, Settings)}
    fields = {name: field for name, field in Config.model_fields.items() if name not in groups}
    for group, model in groups.items():
        fields |= {f"{group}.{name}": field for name, field in model.model_fields.items()}
    common = [key for key, field in fields.items() if COMMON in field.metadata]

    def table(keys: Iterable[str]) -> str:
        rows = "".join(_row(key, defaults[key], fields[key]) for key in keys)
        return f"| setting | default | |\n|---|---|---|\n{rows}"

    sections = [INTRODUCTION, f"## Common settings\n\n{table(common)}", ADVANCED]
    for group, model in groups.items():
        if rest := [key for key in fields if key.startswith(f"{group}.") and key not in common]:
            sections.append(f"### `{group}`\n\n{inspect.getdoc(model)}\n\n{table(rest)}")
    return "\n".join(sections)


def _row(key: str, default: object, field: FieldInfo) -> str:
    if not field.description:
        raise ValueError(f"{key} has no docstring")
    text = " ".join(field.description.split())
    choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
    if not all(f"`{choice}`" in text for choice in choices):
        text += f" One of {', '.join(f'`{choice}`' for choice in choices)}."
    shown = json.dumps(default).replace('"', "")
    return f"| `{key}` | `{shown}` | {text} |\n"


if __name__ == "__main__":
    print(reference(), end="")
