"""Measures the Transformer-XL paper's claims on the last tenth of a text, as Markdown tables.

Run it after `cargo build --release`. It needs only the standard library.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
SEGMENT = 64
SLIDING_BYTES = 2000

Score = Callable[..., dict[str, Any]]


def score(command: list[str], text: Path, memory: int, *options: str) -> dict[str, Any]:
    span = ["--segment", str(SEGMENT), "--memory", str(memory)]
    words = [*command, str(text), *span, *options, "--format", "json"]
    result: dict[str, Any] = json.loads(subprocess.check_output(words))
    return result


def print_table(heading: Sequence[object], *rows: Sequence[object]) -> None:
    for row in [heading, ["---", *["---:"] * (len(heading) - 1)], *rows]:
        cells = (
            f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row
        )
        print("|", " | ".join(cells), "|")
    print(flush=True)


def by_memory(whole: Score) -> None:
    lengths = [0, 4, 16, 32, 64, 128, 256, 512, 1024]
    print_table(
        ["memory", *lengths], ["loss", *(whole(length)["loss"] for length in lengths)]
    )


def by_position(whole: Score) -> None:
    groups = [(0, 0), (1, 1), (2, 3), (4, 7), (8, 15), (16, 31), (32, 63)]

    def row(memory: int) -> list[object]:
        losses = whole(memory, "--each")["losses"]
        means = [fmean(losses[position::SEGMENT]) for position in range(SEGMENT)]
        return [
            f"memory {memory}",
            *(fmean(means[first : last + 1]) for first, last in groups),
        ]

    names = [first if first == last else f"{first}–{last}" for first, last in groups]
    print_table(["position", *names], row(0), row(64))


def by_term(whole: Score) -> None:
    terms = ["A", "B", "C", "D", "A,C", "B,D"]
    losses = [whole(64, "--off", off)["loss"] for off in terms]
    print_table(["terms off", "none", *terms], ["loss", whole(64)["loss"], *losses])


def against_sliding(opening: Score) -> None:
    def row(memory: int) -> list[object]:
        kept, slid = opening(memory), opening(memory, "--sliding")
        fast, slow = kept["bytes_per_second"], slid["bytes_per_second"]
        rates = [f"{fast:,.0f}", f"{slow:,.0f}", f"{fast / slow:.0f}×"]
        return [SEGMENT + memory, *rates, kept["loss"], slid["loss"]]

    heading = ["keys", "memory, bytes/s", "sliding, bytes/s", "ratio"]
    print_table([*heading, "memory, loss", "sliding, loss"], row(64), row(256))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "text", type=Path, help="the text that the model was trained on"
    )
    parser.add_argument("--binary", default=str(ROOT / "target" / "release" / "byhand"))
    parser.add_argument(
        "--model", default=str(ROOT / "assets" / "shakespeare.safetensors")
    )
    arguments = parser.parse_args()
    command = [arguments.binary, "model", "score", "--model", arguments.model]
    text = arguments.text.read_bytes()
    held_out = text[len(text) * 9 // 10 :]
    with tempfile.TemporaryDirectory() as folder:
        whole, opening = Path(folder, "whole.txt"), Path(folder, "opening.txt")
        whole.write_bytes(held_out)
        opening.write_bytes(held_out[:SLIDING_BYTES])
        for claim in (by_memory, by_position, by_term):
            claim(partial(score, command, whole))
        against_sliding(partial(score, command, opening))


if __name__ == "__main__":
    main()
