"""What a model would run on. torch takes seconds to import, so it is asked only what nothing else knows."""

from typing import NamedTuple


class Processor(NamedTuple):
    device: str
    fast_bfloat16: bool  # others only emulate it, which is slower than float32


def best_processor() -> Processor:
    import torch

    capabilities = torch.cpu.get_capabilities()
    return Processor(best_device(), bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16")))


def best_device() -> str:
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else "cpu"


def free_memory(device: str) -> int:
    import psutil

    if device != "cuda":
        return int(psutil.virtual_memory().available)
    import torch

    return int(torch.cuda.mem_get_info()[0])
