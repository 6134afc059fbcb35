"""Calls a student's function on each case, and writes down what happened.

byhand runs this with the student's Python, and does all the judging itself.
Usage: runner.py JOB RECORDS. RECORDS gets a line of JSON for the start, one for
loading the file, and one for each case. Numbers travel as text, for inf and nan.
"""

from __future__ import annotations

import importlib.util
import inspect
import io
import json
import os
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

MOST_PRINTED = 2000
MOST_CELLS = 100_000
TICK = 0.05


class Printed(io.StringIO):
    """Keeps the start of what is printed, however much follows."""

    def write(self, text: str) -> int:
        super().write(text[: max(0, MOST_PRINTED - self.tell())])
        return len(text)


class Runner:
    def __init__(self, job: dict[str, Any], records: Path) -> None:
        self.job = job
        self.records = records
        self.file = Path(job["file"]).absolute()
        self.printed = Printed()
        self.seconds = 0.0

    def record(self, outcome: dict[str, Any]) -> None:
        line = json.dumps(
            {"printed": self.printed.getvalue(), **outcome}, ensure_ascii=False
        )
        with self.records.open("a", encoding="utf-8", errors="replace") as records:
            records.write(line + "\n")
        self.printed.seek(0)
        self.printed.truncate()
        self.seconds = 0.0

    def is_own(self, frame: traceback.FrameSummary) -> bool:
        return Path(frame.filename).parent == self.file.parent

    def places(self, frames: traceback.StackSummary) -> list[str]:
        """The last few of the student's own lines that led here."""
        lines = [
            f"{Path(frame.filename).name}, line {frame.lineno}: {frame.line}"
            for frame in frames
            if self.is_own(frame)
        ]
        return list(dict.fromkeys(lines))[-3:]

    def watch(self, thread: int) -> None:
        """Ends a call that takes too long. Importing a library is not counted."""
        while self.seconds < self.job["seconds"]:
            time.sleep(TICK)
            frames = traceback.extract_stack(sys._current_frames()[thread])
            is_importing = False
            for frame in frames:
                is_importing |= "importlib" in frame.filename
                is_importing &= not self.is_own(frame)
            self.seconds += 0 if is_importing else TICK
        self.record({"kind": "stuck", "places": self.places(frames)})
        os._exit(0)

    def failure(self, error: BaseException) -> dict[str, Any]:
        frames = traceback.extract_tb(error.__traceback__)
        if isinstance(error, NotImplementedError) and self.is_own(frames[-1]):
            return {"kind": "unwritten", "function": frames[-1].name}
        places, message = self.places(frames), str(error)
        if isinstance(error, SyntaxError) and error.filename and error.lineno:
            name, line = Path(error.filename).name, (error.text or "").strip()
            places.append(f"{name}, line {error.lineno}: {line}")
            message = error.msg
        described = f"{type(error).__name__}: {message[:400]}".rstrip(": ")
        return {"kind": "raised", "error": described, "places": places}

    def load(self) -> Callable[..., Any] | None:
        name = self.job["function"]
        sys.path.insert(0, str(self.file.parent))
        spec = importlib.util.spec_from_file_location(name, self.file)
        assert spec and spec.loader
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        function = getattr(module, name, None)
        return function if callable(function) else None

    def run(self) -> None:
        sys.stdout = sys.stderr = self.printed
        threading.Thread(
            target=self.watch, args=[threading.get_ident()], daemon=True
        ).start()
        # Whatever the student's code raises is a finding, SystemExit included.
        try:
            function = self.load()
        except BaseException as error:  # noqa: BLE001
            return self.record(self.failure(error))
        if function is None:
            return self.record({"kind": "missing"})
        self.record({"kind": "ready"})
        for case in self.job["cases"]:
            try:
                outcome = call(function, case)
            except BaseException as error:  # noqa: BLE001
                outcome = self.failure(error)
            self.record(outcome)


def call(function: Callable[..., Any], case: list[dict[str, Any]]) -> dict[str, Any]:
    arguments, originals = ([build(given) for given in case] for _ in range(2))
    parameters = inspect.signature(function).parameters.values()
    for index, parameter in enumerate(list(parameters)[: len(case)]):
        hint = str(parameter.annotation)
        if "Tensor" in hint and "ndarray" not in hint and case[index]["shape"]:
            arguments[index] = as_tensor(arguments[index])
            originals[index] = as_tensor(originals[index])
    with warnings.catch_warnings():
        warnings.simplefilter("always", RuntimeWarning)
        warnings.showwarning = show_warning
        result = function(*arguments)
    changed = [
        index
        for index, (now, before) in enumerate(zip(arguments, originals))
        if not np.array_equal(as_array(now), as_array(before))
    ]
    return {**describe(result), "changed": changed}


def show_warning(
    message: Warning | str,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: object = None,
    line: str | None = None,
) -> None:
    print(f"{Path(filename).name}, line {lineno}: {category.__name__}: {message}")


def build(given: dict[str, Any]) -> Any:
    cells = np.array([float(cell) for cell in given["cells"]]).reshape(given["shape"])
    if not given["shape"]:
        return int(cells)
    return cells.astype(np.int64) if given["is_whole"] else cells


def as_tensor(array: Any) -> Any:
    import torch

    tensor = torch.tensor(array)
    is_float = tensor.is_floating_point()
    return tensor.to(torch.get_default_dtype()) if is_float else tensor


def as_array(value: Any) -> Any:
    return np.asarray(value.detach().cpu() if hasattr(value, "detach") else value)


def describe(result: Any) -> dict[str, Any]:
    if result is None or isinstance(result, (tuple, dict, str)):
        found = "None" if result is None else f"a {type(result).__name__}"
        return {"kind": "other", "found": found}
    try:
        array = as_array(result)
    except (ValueError, TypeError) as error:
        return {"kind": "other", "found": f"a {type(result).__name__} ({error})"}
    if array.dtype.kind not in "fiu":
        return {"kind": "other", "found": f"a {type(result).__name__} of {array.dtype}"}
    cells = [repr(float(cell)) for cell in array.flat[:MOST_CELLS]]
    is_whole = array.dtype.kind != "f"
    return {"kind": "array", "shape": array.shape, "cells": cells, "is_whole": is_whole}


if __name__ == "__main__":
    runner = Runner(json.loads(Path(sys.argv[1]).read_bytes()), Path(sys.argv[2]))
    try:
        import numpy as np
    except ImportError:
        runner.record({"kind": "no-numpy", "python": sys.executable})
    else:
        runner.record({"kind": "ready"})
        runner.run()
    # A thread that the student's code has left running must not keep Python alive.
    os._exit(0)
