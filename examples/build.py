"""Writes examples/records from bibliographic facts. Run `python -m examples.build` in the project's root."""

import json
from pathlib import Path
from typing import NamedTuple

from examples.builder import observation, record, uuid_for
from examples.papers import PAPERS

RECORDS = Path(__file__).parent / "records"

UNRESOLVED = {"status": "unresolved"}
FUZZY = {"status": "verified_fuzzy", "resolver": "raw_fallback", "metadata_source": "raw_reference"}
UNTITLED = FUZZY | UNRESOLVED
BY_ID = {"status": "verified_exact", "resolver": "arxiv_id", "metadata_source": "arxiv_reference"}
IN_PITH = {"status": "verified_exact", "resolver": "local_arxiv", "metadata_source": "pith"}


class Reference(NamedTuple):
    """Titles and years are as Pith read them from the PDF, faults included."""

    index: int
    resolution: dict
    title: str | None
    year: int | None
    arxiv_id: str | None = None
    doi: str | None = None


class Example(NamedTuple):
    arxiv_id: str
    category: str
    as_of: str
    references: list[Reference]
    citers: list[tuple[str, Reference]]


EXAMPLES = [
    Example(
        "2505.21661",
        "cs.DC",
        "2026-08-19T00:35:00Z",
        [
            Reference(
                7,
                FUZZY,
                "Pytorch 2: Faster machine learning through dynamic python bytecode transformation and graph "
                "compilation",
                2024,
            ),
            Reference(
                10, UNRESOLVED, "JAX: com- posable transformations of Python+NumPy programs, 2018", 2018
            ),
            Reference(11, UNRESOLVED, "Language models are few-shot learners", 2005, "2005.14165"),
            Reference(
                13, UNRESOLVED, "{TVM}: An automated {End-to-End} optimizing compiler for deep learning", 2018
            ),
            Reference(
                22,
                IN_PITH,
                "ALCOP: Automatic Load-Compute Pipelining in Deep Learning Compiler for AI-GPUs",
                2022,
                "2210.16691",
            ),
            Reference(
                23,
                FUZZY,
                "Alcop: Automatic load- compute pipelining in deep learning compiler for ai- gpus",
                2023,
            ),
            Reference(
                26,
                UNRESOLVED,
                "Mlir: Scaling compiler infrastructure for do- main specific computation",
                2021,
            ),
            Reference(28, UNTITLED, None, 1997),
            Reference(31, FUZZY, "cuBLAS Library, 2023", 2023),
            Reference(
                41,
                FUZZY,
                "Flashattention- 3: Fast and accurate attention with asynchrony and low- precision",
                None,
            ),
            Reference(
                42,
                UNRESOLVED,
                "Flashattention- 3: Fast and accurate attention with asynchrony and low- precision",
                2024,
                "2407.08608",
            ),
            Reference(
                47,
                UNRESOLVED,
                "Triton: an intermediate language and compiler for tiled neural network computations",
                2019,
            ),
            Reference(
                52,
                UNRESOLVED,
                "Ansor: Generating {High-Performance} tensor programs for deep learn- ing",
                2020,
            ),
        ],
        [
            ("2607.22432", Reference(18, UNRESOLVED, None, 2025, "2505.21661")),
        ],
    ),
    Example(
        "2603.23566",
        "cs.LG",
        "2026-08-17T20:40:00Z",
        [
            Reference(
                2,
                BY_ID,
                "GPU Kernel Scientist: An LLM-driven framework for iterative kernel optimization",
                2025,
                "2506.20807",
                doi="10.48550/arxiv.2506.20807",
            ),
            Reference(7, FUZZY, "TVM: An automated end-to-end optimizing compiler for deep learning", 2018),
            Reference(
                8,
                FUZZY,
                "Flashattention: Fast and memory-efficient exact attention with IO-awareness.the 36th "
                "International Conference on Neural Information Processing Systems (NeurIPS)",
                2022,
            ),
            Reference(9, BY_ID, "STARK: Strategic team of agents for refining kernels", 2025, "2510.16996"),
            Reference(
                14,
                FUZZY,
                "The deep learning compiler: A comprehensive survey.IEEE Transactions on Parallel and "
                "Distributed Systems, 32(3):708–727",
                2020,
            ),
            Reference(
                20,
                IN_PITH,
                "KernelBench: Can LLMs Write Efficient GPU Kernels?",
                2025,
                "2502.10517",
                doi="10.48550/arxiv.2502.10517",
            ),
            Reference(
                21,
                FUZZY,
                "Halide: A language and compiler for optimizing parallelism, locality, and recomputation in "
                "image processing pipelines",
                2013,
            ),
            Reference(
                23,
                FUZZY,
                "FlashAttention-3: Fast and accurate attention with asynchrony and low-precision.The 38th "
                "Conference on Neural Information Processing Systems (NeurIPS)",
                2024,
            ),
            Reference(
                26,
                FUZZY,
                "Triton: An intermediate language and compiler for tiled neural network computations",
                2019,
            ),
            Reference(
                28,
                BY_ID,
                "TileLang: A composable tiled programming model for AI systems",
                2025,
                "2504.17577",
                doi="10.48550/arxiv.2504.17577",
            ),
            Reference(
                37, FUZZY, "Ansor: Generating high-performance tensor programs for deep learning", 2020
            ),
            Reference(
                43,
                FUZZY,
                "12- Increasing it to ‘maxDataCount = 8‘ (32 bytes) improves the payload-to-overhead ratio "
                "for DMA commands",
                None,
            ),
        ],
        [
            ("2607.20145", Reference(46, UNRESOLVED, "CoRR , volume =", 2025, "2603.23566")),
            (
                "2607.20518",
                Reference(
                    13,
                    UNRESOLVED,
                    "AscendOp- timizer: Episodic agent for Ascend NPU operator optimization.arXiv preprint "
                    "arXiv:2603.23566, 2026",
                    2026,
                    "2603.23566",
                ),
            ),
        ],
    ),
    Example(
        "2608.00029",
        "cs.AI",
        "2026-08-09T18:43:00Z",
        [
            Reference(
                13, UNRESOLVED, "It efficiently overlaps gradient synchronization with computation", None
            ),
            Reference(
                18, UNRESOLVED, "Operator Fusion in XLA: Analysis and Eval- uation", 2023, "2301.13062"
            ),
            Reference(
                19, UNRESOLVED, "MLIR: Scaling Compiler Infrastructure for Domain- Specific Computation", 2021
            ),
            Reference(
                20,
                UNRESOLVED,
                "Halide: A Language and Compiler for Opti- mizing Parallelism, Locality, and Recomputation in"
                " Image Processing Pipelines",
                2013,
            ),
            Reference(
                21,
                UNRESOLVED,
                "Tensor Comprehensions: Framework- Agnostic High-Performance Machine Learning Abstractions",
                2018,
                "1802.04730",
            ),
            Reference(22, UNRESOLVED, "cuDNN: Efficient Primitives for Deep Learning", 2014, "1410.0759"),
            Reference(
                23,
                UNRESOLVED,
                "TVM: An Automated End-to-End Optimizing Compiler for Deep Learning",
                2018,
                "1802.04799",
            ),
            Reference(
                27,
                UNRESOLVED,
                "Triton: An Intermediate Language and Compiler for Tiled Neural Network Computations",
                2019,
            ),
            Reference(
                30, UNRESOLVED, "Ansor: Generating High-Performance Tensor Programs for Deep Learning", 2020
            ),
            Reference(31, UNRESOLVED, "cuBLAS Library User Guide", None),
            Reference(
                33,
                UNRESOLVED,
                "FlashAttention: Fast and Memory-Efficient Exact Atten- tion with IO-Awareness",
                2022,
            ),
            Reference(36, UNRESOLVED, "JAX: Composable Transformations of Python+NumPy Programs", 2018),
        ],
        [],
    ),
]


def _observation(citing, reference):
    # Pith gives a work id, and looks for notices, only where a resolver has answered.
    resolved = "resolver" in reference.resolution
    return observation(
        PAPERS[citing],
        reference.index,
        reference.title,
        cited_paper=PAPERS.get(reference.arxiv_id),
        checked=resolved,
        year=reference.year,
        doi=reference.doi,
        arxiv_id=reference.arxiv_id if resolved else None,
        work_id=uuid_for("work", citing, reference.index) if resolved else None,
        **reference.resolution,
    )


def files():
    """The content of each example, by its file name."""
    built = {}
    for arxiv_id, category, as_of, references, citers in EXAMPLES:
        outbound = [_observation(arxiv_id, reference) for reference in references]
        inbound = [_observation(*citer) for citer in citers]
        document = record(PAPERS[arxiv_id], outbound, inbound, as_of=as_of, category=category)
        text = json.dumps(document, indent=2, ensure_ascii=False, sort_keys=True)
        built[f"{arxiv_id}.citation-record.json"] = f"{text}\n".encode()
    return built


if __name__ == "__main__":
    RECORDS.mkdir(exist_ok=True)
    for name, content in files().items():
        (RECORDS / name).write_bytes(content)
