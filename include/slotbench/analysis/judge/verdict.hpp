#pragma once

#include <span>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/results/machine_check.hpp"

// The verdict on a whole machine. docs/checking.md states each rule with its source.

namespace slotbench::analysis {

/// The benchmarks that a GPU needs for a verdict.
inline constexpr const char* checked_latency = "gpu-host-latency";
inline constexpr const char* checked_upload = "upload-dma";
inline constexpr const char* checked_download = "download-dma";

/// The check with all its warnings, verdicts and summary made anew from its facts.
results::MachineCheck judged(results::MachineCheck check);

/// What `check` exits with for a judged file.
ExitCode exit_code_of(const results::MachineCheck& check);

/// The worst that these amount to. An unreliable figure or a busy GPU is never a pass and never a fault.
results::Verdict verdict_of(std::span<const results::Warning> warnings);

/// "GPU 1 (0000:09:00.0)".
std::string name_of_gpu(const results::CheckedGpu& gpu);
/// The same for one, and for several "Each of GPUs 0, 1".
std::string name_of_gpus(const std::vector<const results::CheckedGpu*>& gpus);

/// "CUDA_VISIBLE_DEVICES confines slotbench to 2 of this machine's 8 GPUs."
std::string confinement_sentence(std::string_view variable, std::uint64_t allowed, std::uint64_t all);

/// What a warning's message says was seen, without the cause and the remedy that follow.
std::string_view first_sentence(std::string_view message);

/// The headline of a benchmark, unless it is missing, unreliable or from a busy GPU.
std::optional<double> trusted_figure(const results::Result& result, std::string_view benchmark);

/// Whether a GPU's warning only repeats what a benchmark says of its own figure, and so does not reach the others.
bool is_of_a_benchmark(const results::Warning& warning, const results::Result& result);

/// Whether a check marks this figure as unreliable: for a reason of its own, or for one that concerns the whole GPU.
bool is_doubted(const results::CheckedGpu& gpu, const results::Benchmark& benchmark);

/// Whether a benchmark went wrong, or a look between two of them gave wrong data.
bool has_misbehaved(const results::Result& result);

/// Whether errors were counted, but fewer than a whole minute may have, so that a longer test must decide.
bool has_too_few_errors_to_judge(const results::Result& result);

}  // namespace slotbench::analysis
