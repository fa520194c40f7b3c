"""A short way from Python to machine code, which keeps the first command's wait down.

Numba would optimise each inner function, and make machine code of it with all that it calls. Here
an inner function is only translated, and is optimised once, as a part of its entry point.
"""

import gc
from typing import Any

from numba import types
from numba.core import codegen, compiler, compiler_machinery, ir, typed_passes, untyped_passes


@compiler_machinery.register_pass(mutates_CFG=False, analysis_only=False)
class _UnsignedIndices(compiler_machinery.FunctionPass):
    """No rule counts from the end of an array, so none need pay to test an index's sign."""

    _name = "fireteam_unsigned_indices"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for step, signature in [*state.calltypes.items()]:
            is_indexing = getattr(step, "op", "") == "getitem" or isinstance(step, ir.SetItem)
            if is_indexing and isinstance(signature.args[0], types.Array):
                array, index, *value = signature.args
                del state.calltypes[step]
                state.calltypes[step] = signature.replace(args=(array, _unsigned(index), *value))
        return True


def _unsigned(index: Any) -> Any:
    if isinstance(index, types.BaseTuple):
        return types.Tuple([*map(_unsigned, index)])
    return types.uintp if isinstance(index, types.Integer) else index


# The other passes serve features of Python and NumPy that the engine does not use.
_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    _UnsignedIndices,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class Part(codegen.JITCodeLibrary):
    """An inner function. `parts` has it and every other that it needs, directly or not."""

    def __init__(self, target: Any, name: str) -> None:
        super().__init__(target, name)
        self.parts = {self: None}

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, Part):
            self.parts[library] = None
        else:
            super().add_linking_library(library)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        self._ensure_finalized()
        return self._final_module


class _Whole(codegen.JITCodeLibrary):
    """An entry point, with all its parts."""

    def _optimize_final_module(self) -> None:
        # LLVM may change how a private function is called, and so drops its unused error status.
        for function in self._final_module.functions:
            if not function.is_declaration and self.name not in function.name:
                function.linkage = "internal"
        # The rules say for themselves what is done in vectors.
        passes, builder = self._codegen._module_pass_manager(loop_vectorize=False)
        passes.run(self._final_module, builder)


class _BarePasses(compiler_machinery.PassManager):
    """Before each pass, Numba would spell out the engine's huge types for a log."""

    def _runPass(self, _index: int, step: Any, state: Any) -> None:  # noqa: N802
        step.run_pass(state)


class PartPipeline(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        passes = _BarePasses("engine")
        for step in _PASSES:
            passes.add_pass(step)
        passes.finalize()
        return [passes]


class WholePipeline(PartPipeline):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        # Compiling makes millions of objects that live on, which the collector would visit in vain.
        thresholds = gc.get_threshold()
        gc.set_threshold(200_000)
        try:
            return super().compile_extra(function)
        finally:
            gc.set_threshold(*thresholds)
