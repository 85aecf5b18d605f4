"""Match the classes of other taxonomies, such as ADE20K's and Matterport's, with a map's labels."""

from collections.abc import Iterable, Sequence

_KINDS = {
    "doorway": "door, door frame, doorframe",
    "sofa": "couch, love seat, loveseat",
    "chair": "armchair, swivel chair, office chair, dining chair",
    "dining table": "table, kitchen table, dinner table",
    "table": "dining table, kitchen table, coffee table, side table, end table, desk, pool table",
    "nightstand": "bedside table, night stand, night table",
    "chest of drawers": "dresser, bureau, drawers, nightstand, bedside table, night stand",
    "wardrobe": "closet, armoire",
    "cabinet": "kitchen cabinet, cupboard",
    "bookshelf": "bookcase, bookshelves, shelf, shelves, shelving, shelving unit",
    "shelving": "bookcase, bookshelf, shelf, shelves",
    "cushion": "pillow",
    "television": "television receiver, tv, tv set, tv monitor, crt screen",
    "floor lamp": "lamp",
    "potted plant": "plant",
    "plant": "potted plant, flower",
    "kitchen counter": "countertop, worktop, counter, kitchen island",
    "counter": "countertop, kitchen counter, kitchen island",
    "refrigerator": "fridge, freezer",
    "sink": "basin, washbasin",
    "bathtub": "tub",
    "stove": "oven, cooker",
    "washing machine": "washer",
    "trash can": "ashcan, trashcan, trash bin, garbage can, wastebasket, rubbish bin, dustbin",
}
KINDS = {label: tuple(names.split(", ")) for label, names in _KINDS.items()}
"""For a label, the other names of it and of its kinds. Those count where they are no label."""


def label_number(names: Iterable[str], labels: Sequence[str]) -> int:
    """The label, counted from 1, of a class with these names, the first preferred. 0 if none."""
    wanted = [" ".join(name.lower().replace("_", " ").split()) for name in names]
    numbers = {label.lower(): n for n, label in enumerate(labels, 1)}
    broader = (n for name in wanted for label, n in numbers.items() if name in KINDS.get(label, ()))
    return next((numbers[name] for name in wanted if name in numbers), 0) or next(broader, 0)
