"""numba's compiler, less the work that kernels do not need.

numba optimises every function three times and makes machine code of it, and then does the same to
its copy in each caller. Here a helper stays plain LLVM IR, and a kernel is optimised once, whole.

Nothing in numba is patched, so other code in the process compiles as usual.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import types
from numba.core import errors, ir, ir_utils
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.registry import CPUDispatcher
from numba.core.typed_passes import NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes, IRProcessing

# Both are for code that makes arrays: from comprehensions, and from arithmetic on whole arrays.
_UNUSED_PASSES = (InlineClosureLikes, NopythonRewrites)


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        """The passes over the whole kernel include these."""
        module.data_layout = self._codegen._data_layout


class KernelLibrary(_Library):
    def _optimize_final_module(self) -> None:
        """numba's extra first round serves to prune reference counts, and kernels have none."""
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)


class _HelperLibrary(_Library):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@register_pass(mutates_CFG=False, analysis_only=False)
class _FoldCharacters(FunctionPass):
    """Makes `ord("a")` a number. numba would build a string, and compile functions to read it."""

    _name = "wordvec_fold_characters"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        function = state.func_ir
        for block in function.blocks.values():
            for assignment in block.find_insts(ir.Assign):
                call = assignment.value
                if isinstance(call, ir.Expr) and call.op == "call" and len(call.args) == 1:
                    callee, argument = (
                        ir_utils.guard(ir_utils.get_definition, function, name)
                        for name in (call.func, *call.args)
                    )
                    is_ord = isinstance(callee, ir.Global) and callee.value is ord
                    if is_ord and isinstance(argument, ir.Const):
                        assignment.value = ir.Const(ord(argument.value), call.loc)
        function._definitions = ir_utils.build_definitions(function.blocks)
        return True


class _RememberingTypes:
    """Type inference sweeps a function until nothing changes, and would resolve each call anew."""

    def __init__(self, context: Any) -> None:
        self._context = context
        self._signatures: dict[Any, Any] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, args: Any, kws: Any) -> Any:
        call = (function, tuple(args), *kws.items())
        if self._signatures.get(call) is None:
            self._signatures[call] = self._context.resolve_function_type(function, args, kws)
        return self._signatures[call]


def _on_roomy_stack(work: Callable[[Any], Any], argument: Any) -> Any:
    """CPython keeps frames in 16 KB chunks, which it maps and unmaps as calls cross their ends.

    numba's recursion does that 60,000 times in a first run. A huge frame gets a chunk of twice its
    size, whose other half then holds all the frames above it.
    """
    return work(argument)


_on_roomy_stack.__code__ = _on_roomy_stack.__code__.replace(co_stacksize=1 << 16)


class _Compiler(Compiler):
    library_class: type[_Library]

    def define_pipelines(self) -> list[Any]:
        state = self.state
        state.library = self.library_class(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.typingctx = _RememberingTypes(state.typingctx)
        (pipeline,) = super().define_pipelines()
        pipeline.passes = [step for step in pipeline.passes if step[0] not in _UNUSED_PASSES]
        pipeline.add_pass_after(_FoldCharacters, IRProcessing)
        pipeline.finalize()
        return [pipeline]


class KernelCompiler(_Compiler):
    library_class = KernelLibrary

    def compile_extra(self, function: Any) -> Any:
        return _on_roomy_stack(super().compile_extra, function)


class _HelperCompiler(_Compiler):
    library_class = _HelperLibrary

    def compile_extra(self, function: Any) -> Any:
        self.state.flags.no_compile = True
        return super().compile_extra(function)


class Helper(CPUDispatcher):
    """A function that has no machine code of its own."""

    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        options |= {"nopython": True, "no_cpython_wrapper": True}
        super().__init__(function, targetoptions=options, pipeline_class=_HelperCompiler)

    def __call__(self, *_: Any, **__: Any) -> Any:
        raise TypeError(f"only a kernel can call {self.py_func.__name__}")

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """One version serves all constant arguments, unless an intrinsic needs to know them."""
        with suppress(errors.NumbaError):
            return super().get_call_template(tuple(map(types.unliteral, args)), kws)
        return super().get_call_template(args, kws)

    def add_overload(self, compiled: Any) -> None:
        """Callers find a function's IR by its entry point, for which any unique object will do."""
        key = compiled.fndesc
        self.targetctx.insert_user_function(key, compiled.fndesc, [compiled.library])
        self.overloads[compiled.signature.args] = compiled._replace(entry_point=key)
