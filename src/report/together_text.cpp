#include "together_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "slotbench/analysis/judge/together.hpp"

namespace slotbench::report {
namespace {

using analysis::rate_digits;
using results::MachineCheck;
using results::PeerCopy;
using results::PeerRoute;

std::string matrix_cell(const PeerCopy* copy) {
    if (copy == nullptr) {
        return "";
    }
    return copy->failure == results::PeerFailure::wrong_data  ? "BAD"
           : copy->failure == results::PeerFailure::no_answer ? "HUNG"
           : copy->gb_per_s                                   ? rate_digits(*copy->gb_per_s)
                                                              : "-";
}

bool was_tried(const MachineCheck& check, PeerRoute route) {
    return std::ranges::any_of(check.peers, [&](const PeerCopy& copy) {
        return copy.route == route && copy.status != results::Status::skipped;
    });
}

PeerMatrix matrix_of(const MachineCheck& check, PeerRoute route) {
    std::vector<std::string> addresses;
    for (const auto& gpu : check.gpus) {
        if (std::ranges::count(check.peers, gpu.address, &PeerCopy::from) > 0) {
            add_once(addresses, gpu.address);
        }
    }
    PeerMatrix matrix{route == PeerRoute::direct ? "Direct copies, GB/s" : "Through the host, GB/s", {{"from \\ to"}}};
    for (const auto& from : addresses) {
        matrix.rows.front().push_back(analysis::number_of_gpu(check, from));
        Row row{"GPU " + analysis::number_of_gpu(check, from)};
        for (const auto& to : addresses) {
            row.push_back(matrix_cell(analysis::find_copy(check, from, to, route)));
        }
        matrix.rows.push_back(row);
    }
    return matrix;
}

/// "25.2", or "3.1 to 25.2". Empty if no copy has that figure.
std::string range_of(const MachineCheck& check, PeerRoute route, std::optional<double> PeerCopy::*figure) {
    std::vector<double> values;
    for (const auto& copy : check.peers) {
        if (copy.route == route && copy.*figure) {
            values.push_back((copy.*figure).value_or(0));
        }
    }
    if (values.empty()) {
        return "";
    }
    const auto [least, most] = std::ranges::minmax(values);
    return most <= 1.02 * least ? rate_digits(most) : rate_digits(least) + " to " + rate_digits(most);
}

std::string best_pairs_text(const MachineCheck& check) {
    constexpr std::size_t most_named = 6;
    const auto ranked = analysis::ranked_pairs(check);
    const auto best = analysis::best_pairs(ranked);
    if (best.empty() || check.gpus.size() < 3) {
        return "";
    }
    std::vector<std::string> names;
    for (const auto& pair : best.first(std::min(best.size(), most_named))) {
        names.push_back(analysis::number_of_gpu(check, pair.first) + "+" + analysis::number_of_gpu(check, pair.second));
    }
    if (best.size() > most_named) {
        names.push_back(fmt::format("{} more", best.size() - most_named));
    }
    const auto rate = rate_digits(best.front().gb_per_s);
    std::set<std::string> gpus;
    for (const auto& pair : best) {
        gpus.insert({pair.first, pair.second});
    }
    if (gpus.size() > 2 && 2 * best.size() == gpus.size() * (gpus.size() - 1) && best.size() < ranked.size()) {
        return fmt::format("Any two of {} pair best, at {} GB/s.",
                           analysis::names_of_gpus(check, {gpus.begin(), gpus.end()}), rate);
    }
    const bool any_failed = std::ranges::count(check.peers, results::Status::failed, &PeerCopy::status) > 0;
    return best.size() < ranked.size() || ranked.size() == 1
               ? fmt::format("GPUs {} pair best, at {} GB/s.", analysis::listed(names), rate)
               : fmt::format("All {}pairs are alike, at {} GB/s.", any_failed ? "sound " : "", rate);
}

std::string joined_sentences(std::vector<std::string> sentences) {
    std::erase(sentences, "");
    return fmt::format("{}", fmt::join(sentences, " "));
}

std::string routes_text(const MachineCheck& check) {
    std::vector<std::string> sentences;
    if (const auto skipped = std::ranges::find(check.peers, results::Status::skipped, &PeerCopy::status);
        skipped != check.peers.end()) {
        sentences.push_back(fmt::format("{} no direct copies: {}.",
                                        was_tried(check, PeerRoute::direct) ? "Some pairs have" : "There are",
                                        skipped->reason));
    }
    if (const auto latency = range_of(check, PeerRoute::direct, &PeerCopy::latency_ns); !latency.empty()) {
        sentences.push_back(fmt::format("A kernel copies at {} GB/s, and a load from a peer takes {} ns.",
                                        range_of(check, PeerRoute::direct, &PeerCopy::kernel_gb_per_s), latency));
    }
    if (std::ranges::count(check.peers, std::optional(true), &PeerCopy::limited_by_cpu) > 0) {
        sentences.emplace_back("Through the host, the CPU's own copying limits some pairs.");
    }
    return joined_sentences(std::move(sentences));
}

std::vector<std::string> notes_with(const MachineCheck& check, std::initializer_list<std::string_view> codes) {
    std::vector<std::string> messages;
    for (const auto& warning : check.warnings) {
        if (std::ranges::count(codes, warning.code) > 0) {
            messages.push_back(warning.message);
        }
    }
    return messages;
}

/// The best pairs, and what qualifies them.
std::string brief_pairing_text(const MachineCheck& check) {
    return joined_sentences(
        {best_pairs_text(check), joined_sentences(notes_with(check, {"other_fabric", "pairs_sampled"}))});
}

/// All shared links in one sentence.
std::string brief_sharing(const MachineCheck& check) {
    std::vector<std::string> groups;
    std::vector<std::string> sums;
    for (const auto& link : check.shared_links) {
        std::vector<std::string> numbers;
        std::ranges::transform(link.gpus, std::back_inserter(numbers),
                               [&](const std::string& address) { return analysis::number_of_gpu(check, address); });
        groups.push_back(fmt::format("{}", fmt::join(numbers, "+")));
        sums.push_back(rate_digits(analysis::total_of(link.together_gb_per_s)));
    }
    if (groups.empty()) {
        return "";
    }
    sums.resize(std::ranges::count(sums, sums.front()) == std::ssize(sums) ? 1 : sums.size());
    return fmt::format("GPUs {} {}share a link, and together upload {} GB/s over it.", analysis::listed(groups),
                       groups.size() > 1 ? "each " : "", analysis::listed(sums));
}

/// The title stands in the corner, to save a line. One that is too wide for the window gives way to its range.
std::string matrix_text(PeerMatrix matrix, const std::string& range, const Terminal& terminal) {
    matrix.rows.front().front() = matrix.title + ", to";
    std::for_each(matrix.rows.begin() + 1, matrix.rows.end(), [](Row& row) { row.front().insert(0, "from "); });
    const std::vector alignment(matrix.rows.size(), Align::right);
    const auto text = Terminal{.width = 10'000}.table(matrix.rows, alignment, "");
    if (text.find('\n') > terminal.width) {
        return terminal.paragraph(fmt::format("{}: {}. The matrix needs a wider window; the report has it too.",
                                              matrix.title, range.empty() ? "none" : range),
                                  "PAIRS   ");
    }
    return terminal.table(matrix.rows, alignment, "", {Tone::bold});
}

}  // namespace

std::vector<PeerMatrix> peer_matrices(const MachineCheck& check) {
    std::vector<PeerMatrix> matrices;
    for (const auto route : {PeerRoute::direct, PeerRoute::host}) {
        if (was_tried(check, route)) {
            matrices.push_back(matrix_of(check, route));
        }
    }
    return matrices;
}

std::string pairing_text(const MachineCheck& check) {
    return joined_sentences({brief_pairing_text(check), routes_text(check)});
}

std::vector<Row> sharing_rows(const MachineCheck& check) {
    std::vector<Row> rows;
    const auto add = [&](const results::SharedLink& link, const std::string& name) {
        for (std::size_t gpu = 0; gpu < link.gpus.size(); ++gpu) {
            const auto cell = [&](const std::vector<double>& values) {
                return gpu < values.size() ? rate_digits(values[gpu]) : "-";
            };
            rows.push_back({gpu == 0 ? name : "", analysis::number_of_gpu(check, link.gpus[gpu]),
                            cell(link.alone_gb_per_s), cell(link.together_gb_per_s), cell(link.download_alone_gb_per_s),
                            cell(link.download_together_gb_per_s), cell(link.alone_latency_ns),
                            cell(link.together_latency_ns)});
        }
    };
    for (const auto& link : check.shared_links) {
        add(link, link.name + " " + link.address);
    }
    if (check.all_at_once) {
        add(*check.all_at_once, "all at once");
    }
    if (!rows.empty()) {
        rows.insert(rows.begin(),
                    {"Link", "GPU", "GB/s up", "together", "GB/s down", "together", "Latency, ns", "beside uploads"});
    }
    return rows;
}

bool is_note_on_several_gpus(std::string_view code) {
    return code == "link_shared" || code == "all_at_once" || code == "host_limited" || code == "other_fabric" ||
           code == "pairs_sampled";
}

std::string together_text(const MachineCheck& check, const Terminal& terminal, std::size_t lines, bool details) {
    const auto paragraph = [&](const std::string& text, std::string_view lead) {
        return text.empty() ? "" : terminal.paragraph(text, lead);
    };
    const auto at_once = joined_sentences(notes_with(check, {"all_at_once", "host_limited"}));
    std::string each_link;
    for (const auto& note : notes_with(check, {"link_shared"})) {
        each_link += paragraph(note, "SHARED  ");
    }
    each_link += paragraph(at_once, "HOST    ");
    const auto all_links = paragraph(brief_sharing(check), "SHARED  ");

    std::vector<std::string> matrices;
    for (const auto route : {PeerRoute::direct, PeerRoute::host}) {
        if (was_tried(check, route)) {
            matrices.push_back(
                matrix_text(matrix_of(check, route), range_of(check, route, &PeerCopy::gb_per_s), terminal));
        }
    }
    const auto all_matrices = fmt::format("{}", fmt::join(matrices, ""));
    const auto first_matrix = matrices.empty() ? "" : matrices.front();
    const auto pairing = paragraph(pairing_text(check), "PAIRS   ");
    if (details) {
        const auto rows = sharing_rows(check);
        std::vector alignment(8, Align::right);
        alignment.front() = Align::left;
        return each_link + (rows.empty() ? "" : terminal.table(rows, alignment, "", {Tone::bold})) + all_matrices +
               pairing;
    }
    const auto brief_pairing = paragraph(brief_pairing_text(check), "PAIRS   ");
    const std::vector forms{
        each_link + all_matrices + pairing,
        each_link + first_matrix + pairing,
        all_links + paragraph(at_once, "HOST    ") + first_matrix + pairing,
        all_links + paragraph(at_once, "HOST    ") + first_matrix + brief_pairing,
        all_links + first_matrix + brief_pairing,
        all_links +
            paragraph(matrices.empty() ? "" : joined_sentences({best_pairs_text(check), "--details shows the matrix."}),
                      "PAIRS   ")};
    // Where even the shortest does not fit, there is no one screen to keep to.
    const auto fitting =
        std::ranges::find_if(forms, [&](const std::string& form) { return count_lines(form) <= lines; });
    return fitting != forms.end() ? *fitting : check.gpus.size() > 8 ? forms[2] : forms.back();
}

}  // namespace slotbench::report
