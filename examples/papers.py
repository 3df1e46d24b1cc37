"""The arXiv papers that the examples name."""

from examples.builder import paper

PAPERS = {
    known["arxiv_id"]: known
    for known in [
        paper(
            "1410.0759",
            "cuDNN: Efficient Primitives for Deep Learning",
            "2014-10-03T06:16:43Z",
            3,
            "2014-12-18T01:13:16Z",
        ),
        paper(
            "1802.04730",
            "Tensor Comprehensions: Framework-Agnostic High-Performance Machine Learning Abstractions",
            "2018-02-13T16:53:01Z",
            3,
            "2018-06-29T00:16:36Z",
        ),
        paper(
            "1802.04799",
            "TVM: An Automated End-to-End Optimizing Compiler for Deep Learning",
            "2018-02-12T20:49:34Z",
            3,
            "2018-10-05T18:47:38Z",
        ),
        paper(
            "2005.14165",
            "Language Models are Few-Shot Learners",
            "2020-05-28T17:29:03Z",
            4,
            "2020-07-22T19:47:17Z",
        ),
        paper(
            "2210.16691",
            "ALCOP: Automatic Load-Compute Pipelining in Deep Learning Compiler for AI-GPUs",
            "2022-10-29T20:47:27Z",
            2,
            "2023-05-06T02:26:41Z",
        ),
        paper("2301.13062", "Operator Fusion in XLA: Analysis and Evaluation", "2023-01-30T17:03:33Z"),
        paper(
            "2407.08608",
            "FlashAttention-3: Fast and Accurate Attention with Asynchrony and Low-precision",
            "2024-07-11T15:44:48Z",
            2,
            "2024-07-12T22:15:02Z",
        ),
        paper("2502.10517", "KernelBench: Can LLMs Write Efficient GPU Kernels?", "2025-02-14T19:30:53Z"),
        paper(
            "2504.17577",
            "TileLang: A Composable Tiled Programming Model for AI Systems",
            "2025-04-24T14:08:49Z",
            2,
            "2025-04-27T11:11:02Z",
        ),
        paper(
            "2505.21661",
            "KPerfIR: Towards an Open and Compiler-centric Ecosystem for GPU Kernel Performance Tooling "
            "on Modern AI Workloads",
            "2025-05-27T18:38:15Z",
        ),
        paper(
            "2506.20807",
            "GPU Kernel Scientist: An LLM-Driven Framework for Iterative Kernel Optimization",
            "2025-06-25T19:59:34Z",
            2,
            "2025-08-22T08:48:16Z",
        ),
        paper(
            "2603.23566",
            "AscendOptimizer: Episodic Agent for Ascend NPU Operator Optimization",
            "2026-03-24T08:54:53Z",
            2,
            "2026-05-16T02:26:58Z",
        ),
        paper(
            "2607.20145",
            "SLAI T-Rex: Full-Parameter Post-training of the DeepSeek-V4 Family on Ascend SuperPOD",
            "2026-07-22T13:49:17Z",
            2,
            "2026-07-30T09:30:44Z",
        ),
        paper(
            "2607.20518",
            "CANN Bench: Benchmarking Agent Generated Kernels against Real NPU and Algorithmic Limits",
            "2026-07-08T02:22:22Z",
        ),
        paper(
            "2607.22432",
            "TileSight: A First-Principles Tile-Centric Analytical GPU Performance Model from Cores to "
            "Clusters",
            "2026-07-24T15:50:23Z",
        ),
        paper("2608.00029", "Nova: An End-to-End MLIR Compiler for Deep Learning", "2026-07-15T05:16:28Z"),
    ]
}
