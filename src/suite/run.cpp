#include "slotbench/suite/run.hpp"

#include <fmt/format.h>

#include <bit>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::suite {

results::ExpectedLink parse_expected_link(std::string_view text) {
    const auto lower = to_lower(trim(text));
    const auto parts = split(std::string_view(lower).substr(lower.starts_with("gen") ? 3 : 0), 'x');
    const auto first = trim(parts.front());
    const auto generation =
        parse_integer<std::uint32_t>(first.ends_with(".0") ? first.substr(0, first.size() - 2) : first).value_or(0);
    const auto width = parse_integer<std::uint32_t>(parts.back()).value_or(0);
    if (parts.size() != 2 || generation < 1 || generation > 7 || width > 32 ||
        !(std::has_single_bit(width) || width == 12)) {
        throw Error(
            ExitCode::bad_input,
            fmt::format("--expect-link takes a PCIe generation (1 to 7) and a width (1, 2, 4, 8 or 16), such as "
                        "5x16, not '{}'.",
                        text));
    }
    return {generation, width};
}

Outcome measure(const Machine& machine, const Request& request, const Target& target, Observer observer) {
    auto result = results::begin_result();
    result.source =
        machine.simulated || target.device.simulated ? results::Source::simulated : results::Source::measured;
    result.platform = machine.platform;
    result.expected = request.expected;
    if (request.device == "all") {
        result.warnings = unseen_gpu_warnings(machine);
    }
    observer.on_finish = [save = observer.on_finish](const auto& so_far) { save(analysis::judged(so_far)); };
    SlotWatch watch(machine, target.device, request.claims);
    try {
        run_plan(request.plan, target.device, target.node, watch, observer, result);
        return {analysis::judged(result)};
    } catch (const Error& error) {
        return {analysis::judged(result), error};
    }
}

}  // namespace slotbench::suite
