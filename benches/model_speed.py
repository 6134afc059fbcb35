"""Times `byhand model` beside the PyTorch peer, on the same weights and two threads.

Run it with a Python that has torch, numpy and safetensors, after `cargo build --release`.
It prints a Markdown table, and fails if the two programs disagree on a loss. Unix only.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUNDLED = ROOT / "assets" / "shakespeare.safetensors"
PEER: list[str | Path] = [sys.executable, ROOT / "benches" / "torch_xl.py"]
THREADS = dict.fromkeys(
    ["RAYON_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"], "2"
)
LOSS_TOLERANCE = 1e-4

Command = list[str | Path]


@dataclass
class Run:
    fields: dict[str, float]
    megabytes: float

    @property
    def rate(self) -> float:
        return self.fields["bytes_per_second"]


def run(command: Command) -> Run:
    """The JSON that a command prints, and its peak memory."""
    with tempfile.TemporaryFile() as errors:
        child = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=errors, env=os.environ | THREADS
        )
        assert child.stdout is not None
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode()}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(json.loads(printed or "{}"), usage.ru_maxrss * unit / 1e6)


def check_agreement(work: str, ours: float, theirs: float) -> None:
    if abs(ours - theirs) > LOSS_TOLERANCE:
        sys.exit(f"{work}: byhand's loss is {ours}, but the peer's is {theirs}")


@dataclass
class Bench:
    binary: Path
    folder: Path
    repeats: int

    def byhand(self, *words: str | Path) -> Command:
        return [self.binary, "model", *words, "--format", "json"]

    def text(self, length: int) -> Path:
        path = self.folder / f"{length}.txt"
        path.write_bytes(bytes(random.Random(0).choices(b"etaoin shrdlu\n", k=length)))
        return path

    def best(self, *commands: Command) -> list[Run]:
        """The fastest run of each command. They take turns, so that noise falls on all alike."""
        rounds = [[run(command) for command in commands] for _ in range(self.repeats)]
        return [
            max(runs, key=lambda one: one.rate) for runs in zip(*rounds, strict=True)
        ]

    def score(
        self, work: str, model: Path, length: int, span: list[str], target: str
    ) -> Run:
        text = self.text(length)
        ours, theirs = self.best(
            self.byhand("score", text, "--model", model, *span),
            [*PEER, "score", model, text, *span],
        )
        check_agreement(work, ours.fields["loss"], theirs.fields["loss"])
        print_row(work, ours, theirs, target)
        return theirs

    def train(self) -> None:
        text, output = self.text(20_000), self.folder / "trained.safetensors"
        shape = ["--batch", "12", "--steps", "60", *span(64, 64)]
        ours, theirs = self.best(
            self.byhand("train", text, "--model", BUNDLED, "--output", output, *shape),
            [*PEER, "train-speed", BUNDLED, *shape],
        )
        held_out = self.folder / "held-out.txt"
        held_out.write_bytes(text.read_bytes()[18_000:])
        loss = run([*PEER, "score", output, held_out, *span(64, 64)]).fields["loss"]
        check_agreement("train", ours.fields["validation_loss"], loss)
        print_row("train, small", ours, theirs, "1.25×")


def span(segment: int, memory: int) -> list[str]:
    return ["--segment", str(segment), "--memory", str(memory)]


def print_row(work: str, ours: Run, theirs: Run, target: str) -> None:
    rates = f"{ours.rate:,.0f} | {theirs.rate:,.0f} | {ours.rate / theirs.rate:.2f}×"
    print(f"| {work} | {rates} | {target} | {ours.megabytes:.0f} MB |", flush=True)


def measure(bench: Bench) -> None:
    print(
        "| work | byhand, bytes/s | peer, bytes/s | ratio | target | byhand's peak memory |"
    )
    print("|---|---:|---:|---:|---:|---:|")
    bench.score("score, small", BUNDLED, 50_000, span(64, 64), "2×")
    peer = bench.score("score, one byte a segment", BUNDLED, 2000, span(1, 256), "5×")
    (generated,) = bench.best(
        bench.byhand("generate", "A", "--length", "2000", "--memory", "256")
    )
    print_row("generate, one byte at a time", generated, peer, "5×")
    large = bench.folder / "large.safetensors"
    run([*PEER, "random", large, "--layers", "12", "--width", "512", "--heads", "8"])
    bench.score("score, enwik8 size", large, 4097, span(512, 512), "1.5×, 500 MB")
    bench.train()

    (short,) = bench.best(bench.byhand("score", bench.text(257)))
    print(
        f"\nOne pass over 256 bytes, from a cold start: {256_000 / short.rate:.1f} ms."
    )
    small, tenfold = (
        run(bench.byhand("score", bench.text(n))) for n in (30_000, 300_000)
    )
    print(f"Peak memory for 30 kB of text: {small.megabytes:.0f} MB;", end=" ")
    print(f"for 300 kB: {tenfold.megabytes:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--binary", type=Path, default=ROOT / "target" / "release" / "byhand"
    )
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure(Bench(arguments.binary, Path(folder), arguments.repeats))


if __name__ == "__main__":
    main()
