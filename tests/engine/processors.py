"""The processors that code is compiled for in tests."""

from choc_sim._engine.compiler import Processor, this_processor

_HOST = this_processor()
_X86, _ARM = "x86_64-unknown-linux-gnu", "aarch64-unknown-linux-gnu"

FEATURES = {}
"""Those that this machine can run, as `CHOC_SIM_CPU_FEATURES` names them."""
if _HOST.triple.startswith("x86_64"):
    FEATURES = {"SSE2": "", "no vector unit": "-sse,-sse2"}
    FEATURES |= {"AVX2": "+avx2"} if "+avx2" in _HOST.features.split(",") else {}

RUNNABLE = {"this CPU": _HOST} | {
    name: _HOST._replace(name="generic", features=features) for name, features in FEATURES.items()
}
FOREIGN = {
    "AVX-512": Processor(_X86, "skylake-avx512", "+avx2,+avx512f,+avx512bw,+avx512dq,+avx512vl"),
    "AArch64": Processor(_ARM, "generic", "+neon"),
}
