"""`score`'s figures, as people read them."""

from seqwalker.display.terminal import print_table
from seqwalker_training.scoring import Results

METRES = {"tl": "TL (m)", "ne": "NE (m) *"}
FRACTIONS = {
    "os": "OS (%) *",
    "sr": "SR (%) *",
    "ordered_sr": "ordered SR (%) *",
    "spl": "SPL (%) *",
    "ndtw": "nDTW (%)",
    "sdtw": "SDTW (%) *",
    "t_ndtw": "t-nDTW (%)",
    "cpsub_t": "CPsubT (%) *",
}
COUNTS = {
    "episodes": "episodes scored",
    "without_trajectory": "episodes with no trajectory",
    "unreachable": "with an unreachable goal",
    "starts_at_goal": "that start at the goal",
    "tours": "tours",
}


def print_results(results: Results) -> None:
    figures = results.figures

    def row(name: str, label: str) -> tuple[str, str, str]:
        value, *interval = (
            f"{figures[key]:.2f}" if name in METRES else f"{100 * figures[key]:.1f}"
            for key in (name, f"{name}_low", f"{name}_high")
            if key in figures
        )
        return label, value, " to ".join(interval)

    rows = [row(name, label) for name, label in (METRES | FRACTIONS).items() if name in figures]
    rows += [(label, str(figures[name]), "") for name, label in COUNTS.items() if name in figures]
    print_table(("", "value", "95% interval"), rows)
    print("\n* By straight-line distance to goals, which can pass through walls.")
    if any(one.ndtw is None for one in results.scores.values()):
        print("nDTW and SDTW need --reference, where an episode has only waypoints.")
    print(f"Episode file: SHA-256 {results.episodes_sha256}")
