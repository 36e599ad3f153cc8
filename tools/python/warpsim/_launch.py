"""One kernel on NumPy arrays: writes a workload for it, runs that, and reads the buffers back.

NumPy and the compilers are imported on first use, since the `sim` command starts through here.
"""

from __future__ import annotations

import contextlib
import importlib
import inspect
import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ._errors import SimulationError, refusal
from ._program import StrPath
from ._result import Result
from ._run import RunOptions, option_words

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._build import Candidate, Source
    from ._memory import Array

OUTPUT_FILES = ("csv", "html", "timeline")


def launch(
    config: StrPath, source: Any, *shape: Any, check: bool = True, **keywords: Any
) -> tuple[list[Array], Result]:
    """Runs a kernel, and returns the arrays among its arguments as it left them, with the result.

        launch(config, source, kernel, grid, block, args)      # PTX or CUDA: text, or a file
        launch(config, triton_kernel, grid, args, BLOCK=128, num_warps=4)
        launch(config, numba_kernel, grid, block, args)

    The arrays themselves are not changed. The keywords are those of `Launch` and `RunOptions`.
    """
    options = {name: keywords.pop(name) for name in RunOptions.__annotations__ if name in keywords}
    return Launch(source, *shape, **keywords).run(config, check=check, **options)


class Launch:
    """A kernel with its shape and arguments, to run on any machine or to give to a sweep.

    PTX or CUDA: `Launch(source, kernel, grid, block, args, shared_bytes=0)`. Each array is copied
    to the device in C order. A number is converted to its parameter's type, None is a null pointer,
    and a tuple of NumPy scalars and arrays is a struct. `symbols` fills the module's variables.
    `defines` and `flags` go to the CUDA compiler.

    Triton: `Launch(kernel, grid, args, **keywords)` stands for `kernel[grid](*args, **keywords)`.
    The dict `constants` takes more keywords, such as those whose names mean something else here.

    Numba: `Launch(kernel, grid, block, args, shared_bytes=0)`.

    `expect` lists pairs of an array among the arguments and the values that it must end with.
    """

    def __init__(
        self,
        source: Any,
        *shape: Any,
        repeat: int = 1,
        expect: Sequence[tuple[object, object]] = (),
        rtol: float = 0,
        atol: float = 0,
        **keywords: Any,
    ) -> None:
        from ._workload import Plan

        kind = _kind_of(source)
        try:
            inspect.signature(kind).bind(source, *shape, **keywords)
        except TypeError as error:
            raise TypeError(f"{error}; write launch(config, {kind.usage})") from None
        self._source: Source = kind(source, *shape, **keywords)
        self._plan = Plan(repeat, expect, rtol, atol)

    def run(
        self, config: StrPath, *, check: bool = True, **options: Unpack[RunOptions]
    ) -> tuple[list[Array], Result]:
        """As `launch`."""
        from ._trial import FINISHED, simulate, tune

        candidates = self._candidates(config, option_words(options))
        if candidates[0].config is None:
            trial = simulate(config, candidates[0].build(), self._plan, options)
        else:
            quiet = cast(RunOptions, {k: v for k, v in options.items() if k not in OUTPUT_FILES})
            best, trial = tune(config, candidates, self._plan, quiet)
            if any(options.get(name) for name in OUTPUT_FILES):
                simulate(config, best.build(), self._plan, options)
        print(trial.printed, end="")
        result = trial.result()
        if check and result.status not in FINISHED:
            raise SimulationError(result.message, result)
        return trial.build.memory.arrays(), result

    def save(self, config: StrPath, file: StrPath, **options: Unpack[RunOptions]) -> None:
        """Writes a workload for `sim`, compiled and tuned for a machine. Its data go beside it."""
        from ._files import write_whole
        from ._trial import tune
        from ._workload import as_yaml, source_file, workload_of

        best, *others = candidates = self._candidates(config, option_words(options))
        if others:
            best, _ = tune(config, candidates, self._plan, options)
        build, folder = best.build(), Path(file).absolute().parent
        workload = workload_of(build, self._plan, source_file(build, folder), folder)
        write_whole(Path(file), as_yaml(workload, folder))

    def _candidates(self, config: StrPath, words: Sequence[str]) -> list[Candidate]:
        from ._build import Machine

        return self._source.candidates(lambda: Machine.described(config, words))


def is_launch(entry: Any) -> bool:
    """Whether an input of a sweep is a `Launch`, or a function that makes one."""
    source = entry.get("input") if isinstance(entry, Mapping) else entry
    return isinstance(source, Launch) or callable(source)


def numba_signatures() -> contextlib.AbstractContextManager[None]:
    """Inside this, `@cuda.jit("void(float32[:])")` needs no GPU. Such kernels are for `launch`."""
    return cast(contextlib.AbstractContextManager[None], _front("numba").deferred_signatures())


def _kind_of(source: Any) -> Any:
    if isinstance(source, str | os.PathLike):
        return _front("cuda").CudaSource
    classes = [(kind.__module__, kind.__name__) for kind in type(source).__mro__]
    if any(module.startswith("triton.") for module, _ in classes):
        return _front("triton").TritonSource
    if any(name == "CUDADispatcher" for _, name in classes):
        return _front("numba").NumbaSource
    hint = "give PTX or CUDA, or a function under @triton.jit or Numba's @cuda.jit"
    if any(name == "FakeCUDAKernel" for _, name in classes):
        hint = "leave NUMBA_ENABLE_CUDASIM unset"
    raise refusal(f"the kernel is of type {type(source).__name__}", hint)


def _front(name: str) -> Any:
    try:
        return importlib.import_module(f"._{name}", __package__)
    except ImportError as error:
        packages = {"triton": "'triton>=3.6'", "numba": "'numba-cuda[cu13]>=0.30'"}
        raise refusal(str(error), f"pip install {packages.get(name, 'numpy')}") from None
