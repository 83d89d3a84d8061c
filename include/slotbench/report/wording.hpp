#pragma once

#include <string>
#include <string_view>

#include "slotbench/analysis/study.hpp"

// The phrases that every format shares. They are plain text, which each format must escape.

namespace slotbench::report {

/// "published", "simulated", "no PCIe link" or several of them; empty for an ordinary measurement.
std::string source_mark(const results::Result& result);

/// The text with the result's mark, if it has one, in brackets.
std::string marked(const std::string& text, const results::Result& result);

/// "B650, NVIDIA T1000 (published)".
std::string group_heading(const analysis::Group& group);

/// "chipset against cpu".
std::string comparison_heading(const analysis::Comparison& comparison);

/// Whether the benchmark's headline is a rate of cache hits, which must never pass for link speed.
bool is_cache_hit_rate(std::string_view benchmark);

/// "gpu-host-bandwidth (cache hits)", "net-stream peer-1".
std::string benchmark_label(const analysis::BenchmarkKey& key);

/// "1221 ns" or "about 550 ns", without the interval.
std::string figure_text(const analysis::Figure& figure);

/// The same, with "(derived)" where it was worked out from published figures.
std::string sourced_text(const analysis::Figure& figure);

/// What else differs in a group's first few comparisons, which a reader must know before believing them.
std::vector<std::string> caveats_of(const analysis::Group& group);

/// "cpu", "chipset (inferred)" or "cpu (the user's word)".
std::string attachment_text(const results::Slot& slot);

/// "+569.7 ± 14 ns", or "about +550 ns".
std::string delta_text(const analysis::Difference& difference);

/// "1.87x", or "about 1.7x".
std::string ratio_text(const analysis::Difference& difference);

/// "real, worse", "real, better", "borderline", "within noise" or "published".
std::string verdict_text(const analysis::Difference& difference);

std::string citation_text(const results::Citation& citation);

/// "1 run", "3 runs".
std::string counted(std::size_t count, std::string_view noun);

/// What a user with one slot's result should do to get a comparison.
std::string next_step(const results::Result& result);

}  // namespace slotbench::report
