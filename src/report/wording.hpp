#pragma once

#include <string>
#include <string_view>

#include "slotbench/analysis/study.hpp"

// What every format calls a run, a figure and a difference. It is plain text, which each format must escape.

namespace slotbench::report {

/// "published", "simulated", "no PCIe link" or several of them; empty for an ordinary measurement.
std::string source_mark(const results::Result& result);

/// The text with the result's mark, if it has one, in brackets.
std::string marked(const std::string& text, const results::Result& result);

/// "B650, NVIDIA T1000 (published)".
std::string group_heading(const analysis::Group& group);

/// The same for a study of one group or one machine, and otherwise "3 systems compared".
std::string study_heading(const analysis::Study& study);

/// "chipset against cpu".
std::string comparison_heading(const analysis::Comparison& comparison);

/// A benchmark in a few words, or its name if it is unknown here.
std::string benchmark_title(const std::string& name);

/// A pool's figures, and then its unreliable ones, which must be shown with their `doubt_mark`.
std::vector<const analysis::Figure*> figures_shown(const analysis::Pool& pool);
std::string doubt_mark(const analysis::Figure& figure);

/// "gpu-host-bandwidth (cache hits)", "net-stream peer-1".
std::string benchmark_label(const analysis::BenchmarkKey& key);

/// "lower is better" or "higher is better".
std::string which_is_better(const analysis::Figure& figure);

/// "1221 ns" or "about 550 ns", without the interval.
std::string figure_text(const analysis::Figure& figure);

/// The same, with "(derived)" where it was worked out from published figures.
std::string sourced_text(const analysis::Figure& figure);

/// "+569.7 ± 14 ns", or "about +550 ns".
std::string delta_text(const analysis::Difference& difference);

/// The same without the interval.
std::string amount_changed(const analysis::Difference& difference);

/// The same without the unit either.
std::string bare_change(const analysis::Difference& difference);

/// "1.87x", or "about 1.7x".
std::string ratio_text(const analysis::Difference& difference);

/// "real, worse", "real, better", "borderline", "inconclusive", "within noise" or "published".
std::string verdict_text(analysis::Outcome outcome, bool worse);
std::string verdict_text(const analysis::Difference& difference);

/// Whether the amount may be given without its interval: it is significant, or it is published and has none.
bool change_stands(const analysis::Difference& difference);

/// The amount where it stands, and otherwise the verdict.
std::string change_or_verdict(const analysis::Difference& difference);

std::string citation_text(const results::Citation& citation);

}  // namespace slotbench::report
