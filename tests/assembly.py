"""The kernels' assembly for another CPU: `python -m tests.assembly TARGET FOLDER [KERNEL...]`.

Small jobs run here, with the kernels laid out for the target. Each kernel's IR is taken before LLVM
has optimised it, and then optimised and compiled for the target, into FOLDER/module.name.s.
"""

import os
import pkgutil
import sys
import tempfile
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import llvmlite.binding as llvm
import numba
from numba.core.dispatcher import Dispatcher

import wordvec_cli.kernels
from wordvec_cli.kernels import compiler, pipeline

TARGETS = {
    "aarch64": ("aarch64-unknown-linux-gnu", "neoverse-n1", "+fp-armv8,+neon"),
    "haswell": ("x86_64-unknown-linux-gnu", "haswell", "+avx2,+fma,+bmi,+bmi2"),
    "native": (llvm.get_process_triple(), llvm.get_host_cpu_name(), compiler.CPU_FEATURES),
}

# Between them, these and the call that ends `run_jobs` must reach every kernel.
COMMANDS = [
    "train text --model skipgram --dim 16 --sample 0 -o vectors.wv",
    "train text --model cbow --dim 16 --epochs 1 -o other.wv",
    "train text --preset best --dim 16 --epochs 1 -o other.wv",
    "train text --model glove --dim 16 --epochs 1 -o other.wv",
    "tokenize page --phrases phrases -o out",
    "pairs text -o out",
    "vocab numbers -o out",
    "convert vectors.wv -o vectors.txt",
    "eval vectors.txt analogies",
    "align vectors.wv other.wv --identical -o out.map",
    "senses induce text -e vectors.wv --epochs 1 -o other.wv",
    "classify train labelled --epochs 2 -o labels.wv",
    "classify train labelled --epochs 2 --dim 16 -o labels.wv",
    "classify predict labels.wv labelled -o out",
    "classify predict fasttext.bin labelled -o out",
    "embed -e distilled.wv labelled -o out",
]


def all_kernels():
    found = {}
    for module in pkgutil.iter_modules(wordvec_cli.kernels.__path__):
        for name, value in vars(import_module(f"wordvec_cli.kernels.{module.name}")).items():
            is_kernel = isinstance(value, Dispatcher) and not isinstance(value, pipeline.Helper)
            if is_kernel and value.__module__.endswith(f".{module.name}"):
                found[f"{module.name}.{name}"] = value
    return found


def run_jobs():
    """Pauses after each, so that the caller can stop early."""
    # These import the kernels, which must first be told the target.
    from tests.classification.made_up import fasttext_classifier
    from tests.support import FIXTURES, random_vectors, topic_text, with_pseudo_word
    from wordvec_cli.cli.main import run
    from wordvec_cli.topk.sketch import Sketch

    Path("text").write_text(with_pseudo_word(topic_text(topics=4, words=30, lines=4000)))
    Path("page").write_text("<b>t0w1</b> t0w2 \N{GREEK SMALL LETTER OMEGA}\n", "utf-8")
    Path("labelled").write_text("__label__a b\n__label__c d\n")
    Path("fasttext.bin").write_bytes(fasttext_classifier())
    Path("distilled.wv").write_bytes((FIXTURES / "vectors-4-distilled.wv").read_bytes())
    Path("phrases").write_text("t0w1 t0w2\n")
    Path("analogies").write_text("t0w1 t0w2 t1w1 t1w2\n")
    Path("numbers").write_text("\n".join(map(str, range(200_000))))
    for command in COMMANDS:
        assert run([*command.split(), "--quiet"]) == 0, command
        yield
    vectors = random_vectors(100, 8)
    Sketch(vectors).shortlist(vectors.rows()[0], 1)
    yield


def unoptimised_ir(wanted):
    """By the name of each of the wanted kernels that the jobs reach."""
    by_library, optimise = {}, pipeline.KernelLibrary._optimize_final_module

    def record(library):
        by_library[library] = library.get_llvm_str()
        optimise(library)

    with patch.object(pipeline.KernelLibrary, "_optimize_final_module", record):
        for _ in run_jobs():
            if all(kernel.overloads for kernel in wanted.values()):
                break
    return {
        name: by_library[compiled.library]
        for name, kernel in wanted.items()
        for compiled in kernel.overloads.values()
    }


def assembly(ir, triple, cpu, features):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    machine = llvm.Target.from_triple(triple).create_target_machine(cpu, features, opt=3, jit=True)
    module = llvm.parse_assembly(ir)
    module.triple, module.data_layout = triple, str(machine.target_data)
    tuning = llvm.create_pipeline_tuning_options(speed_level=3)
    tuning.loop_vectorization = bool(numba.config.LOOP_VECTORIZE)
    tuning.slp_vectorization = bool(numba.config.SLP_VECTORIZE)
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
    module.verify()
    return machine.emit_assembly(module)


def main(target, folder, *names):
    triple, cpu, features = TARGETS[target]
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        # Cached kernels have no IR, and these must not reach the real cache.
        os.environ["NUMBA_CACHE_DIR"] = scratch
        numba.config.reload_config()
        compiler.CPU_FEATURES = features
        wanted = {
            name: kernel
            for name, kernel in all_kernels().items()
            if not names or name in names or kernel.__name__ in names
        }
        found = unoptimised_ir(wanted)
    for name, ir in found.items():
        Path(folder, f"{name}.s").write_text(assembly(ir, triple, cpu, features))


if __name__ == "__main__":
    main(*sys.argv[1:])
