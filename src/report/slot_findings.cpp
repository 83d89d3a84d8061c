#include <fmt/format.h>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/sizes.hpp"
#include "slotbench/report/findings.hpp"
#include "slotbench/report/numbers.hpp"
#include "wording.hpp"

namespace slotbench::report {
namespace {

using analysis::Answer;

std::string plateaus_text(const std::vector<analysis::Plateau>& plateaus, const std::string& unit) {
    std::string text;
    for (const auto& plateau : plateaus) {
        text += fmt::format("{}{} {} from {} to {}", text.empty() ? "" : ", and at ", format_value(plateau.value), unit,
                            format_size(plateau.first_bytes), format_size(plateau.last_bytes));
    }
    return text;
}

Finding caching_finding(const analysis::Pool& pool, const analysis::Figure& host, Answer answer) {
    const auto quickest = analysis::quickest_warm_point(host).value_or(results::Point{});
    const auto plateaus = analysis::cache_plateaus(&host);
    auto evidence = plateaus.empty()
                        ? fmt::format("The quickest read takes {} {}, at {}", format_value(quickest.value.value_or(0)),
                                      host.unit(), format_size(quickest.size_bytes.value_or(0)))
                        : "Latency has a plateau at " + plateaus_text(plateaus, host.unit());
    evidence += fmt::format("; a miss takes {}.", figure_text(host));
    if (const auto in_vram = analysis::cache_plateaus(pool.find("gpu-vram-latency")); !in_vram.empty()) {
        evidence += " In VRAM it has a plateau at " + plateaus_text(in_vram, host.unit()) + ".";
    }
    return {"host_caching",
            answer == Answer::no       ? "The GPU does not cache host memory."
            : answer == Answer::partly ? "The GPU caches host memory, but far less of it than of VRAM."
                                       : "The GPU caches host memory.",
            evidence};
}

Finding hit_bandwidth_finding(const analysis::Figure& host, const analysis::Figure& vram, Answer held_down) {
    const auto evidence =
        fmt::format("Cache hits, which are not link speed, run at {} on host memory: {} of the {} on VRAM.",
                    figure_text(host), format_percent(host.value / vram.value), figure_text(vram));
    switch (held_down) {
        case Answer::yes:
            return {"hit_bandwidth", "The platform holds cache-hit bandwidth down.", evidence};
        case Answer::no:
            return {"hit_bandwidth", "Host data that is already in the GPU's cache is read at full speed.", evidence};
        case Answer::partly:
            return {"hit_bandwidth",
                    "Cache-hit bandwidth on host memory is held down in L2, but not in the first cache.",
                    evidence + fmt::format(" In L2 they run at {} GB/s against {} GB/s. One slot cannot show whether "
                                           "the platform or the GPU is the cause.",
                                           format_value(host.entry().l2_plateau_gb_per_s.value_or(0)),
                                           format_value(vram.entry().l2_plateau_gb_per_s.value_or(0)))};
        default:
            return {"hit_bandwidth",
                    "Either the platform holds cache-hit bandwidth down, or the GPU does not cache host memory.",
                    evidence + " The curve of gpu-host-latency would tell which."};
    }
}

Finding degraded_link_finding(const results::PathLink& link) {
    return {"degraded_link",
            fmt::format("The link ran at {}, though both its ends allow {}.", format_link(link.load),
                        format_link(link.best)),
            fmt::format("These figures are those of the degraded link to {}, and not the best that the slot can do. "
                        "Reseat the card, try it without a riser, and see in the board's manual whether the slot "
                        "shares its lanes.",
                        link.address.empty() ? "the GPU" : link.address)};
}

std::string time_per_gib(double gb_per_s) {
    const double milliseconds = static_cast<double>(GiB) / gb_per_s / 1e6;
    return milliseconds < 1000 ? fmt::format("{:.1f} ms", milliseconds) : format_value(milliseconds) + " ms";
}

Finding upload_finding(const analysis::Pool& pool, const analysis::Figure& best) {
    auto statement = fmt::format("Uploads take {} per GiB", time_per_gib(best.value));
    auto evidence = fmt::format("{} reached {}", best.key.name, figure_text(best));
    const auto slot = pool.result().slot.value_or(results::Slot{});
    if (slot.attachment == results::Attachment::thunderbolt) {
        return Finding{"upload", statement + ".", evidence + ". What the Thunderbolt cable allows cannot be read."};
    }
    const auto ceiling = analysis::ceiling_of(pool.result());
    const auto path = analysis::expected_gb_per_s(ceiling);
    if (path) {
        statement += fmt::format("; a healthy {} link takes about {}", format_link(ceiling), time_per_gib(*path));
        evidence += best.value >= *path
                        ? ", which is about all that such a link carries after packet headers"
                        : fmt::format(", {} of the {} GB/s that such a link carries after packet headers",
                                      format_percent(best.value / *path), format_value(*path));
    }
    const auto card_link = slot.link.card_max;
    if (const double card = analysis::expected_gb_per_s(card_link).value_or(0); card > path.value_or(0)) {
        statement += fmt::format(", and the card's own link {}", time_per_gib(card));
        evidence += fmt::format(". The card can do {}, or about {} GB/s", format_link(card_link), format_value(card));
    } else if (card > 0) {
        evidence += fmt::format(". The card's own link ({}) would carry no more", format_link(card_link));
    }
    return Finding{"upload", statement + ".", evidence + "."};
}

}  // namespace

Finding rank_finding(const analysis::Finding& finding) {
    std::string list;
    for (const auto& [value, board, figure, cost] : finding.rivals) {
        list += fmt::format("{}{} {}", list.empty() ? "" : ", ", board->title.substr(0, board->title.find(" (")),
                            finding.comparison != nullptr ? delta_text(*cost) : sourced_text(*figure));
    }
    const auto& rival = finding.rivals.at(0);
    const auto& source = rival.source->pools.front().result();
    const auto above = finding.rivals_above;
    const auto rank = fmt::format("{} {} published boards",
                                  finding.rivals_level > 0 ? fmt::format("level with {}, and lower than on {}, of the",
                                                                         finding.rivals_level, above)
                                  : above == 0             ? "higher than on all"
                                  : above == finding.rivals.size() ? "lower than on all"
                                                                   : fmt::format("lower than on {} of the", above),
                                  finding.rivals.size());
    return {"standing",
            finding.comparison != nullptr
                ? fmt::format("The latency that the chipset adds in “{}” is {}.", finding.comparison->other_label, rank)
                : fmt::format("A GPU read of host memory takes {}, which is {} in their {} slots.",
                              figure_text(*finding.figures[0]), rank,
                              rival.figure == rival.chipset_cost->other ? "chipset" : "best"),
            fmt::format("Published by {}, with an {}: {}. The GPU and the tool count too, so this is a rough guide.",
                        source.citation ? source.citation->author : "", analysis::gpu_model(source), list)};
}

Finding slot_finding(const analysis::Finding& finding) {
    using enum analysis::Topic;
    const auto& figures = finding.figures;
    switch (finding.topic) {
        case degraded_link:
            return degraded_link_finding(analysis::degraded_link(finding.pool->result()).value_or(results::PathLink{}));
        case errors:
            return {"errors", "Data was damaged on its way.",
                    fmt::format("{} found {}. Reseat the card, and try it without a riser.", finding.damaged->name,
                                counted(finding.damaged->data_errors.value_or(0), "damaged word"))};
        case standing:
            return rank_finding(finding);
        case upload:
            return upload_finding(*finding.pool, *figures[0]);
        case host_caching:
            return caching_finding(*finding.pool, *figures[0], finding.answer);
        case hit_bandwidth:
            return hit_bandwidth_finding(*figures[0], *figures[1], finding.answer);
        default:
            return {"cpu_probe",
                    finding.answer == Answer::yes
                        ? "The latency timed from the CPU broadly agrees with that timed from the GPU."
                        : "The latency timed from the CPU does not agree with that timed from the GPU.",
                    fmt::format("A CPU read of VRAM takes {}, and a GPU read of host memory {}. Both cross the link "
                                "and return, but through different memory systems.",
                                figure_text(*figures[0]), figure_text(*figures[1]))};
    }
}

}  // namespace slotbench::report
