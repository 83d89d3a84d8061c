#include "slotbench/suite/run.hpp"

#include <fmt/format.h>

#include <bit>

#include "slotbench/analysis/judge/judge.hpp"
#include "slotbench/base/text.hpp"

namespace slotbench::suite {

results::ExpectedLink parse_expected_link(std::string_view text) {
    auto rest = to_lower(text);
    std::erase_if(rest, [](char each) { return each == ' ' || each == '_'; });
    for (const std::string_view word : {"pcie", "pci-e", "pciexpress", "gen"}) {
        rest.erase(0, rest.starts_with(word) ? word.size() : 0);
    }
    const auto parts = split(rest, 'x');
    const auto first = parts.front();
    const auto generation =
        parse_integer<std::uint32_t>(first.ends_with(".0") ? first.substr(0, first.size() - 2) : first).value_or(0);
    const auto width = parse_integer<std::uint32_t>(parts.back()).value_or(0);
    if (parts.size() != 2 || generation < 1 || generation > 7 || width > 32 ||
        !(std::has_single_bit(width) || width == 12)) {
        throw Error(
            ExitCode::bad_input,
            fmt::format("--expect-link takes a PCIe generation (1 to 7) and a width (1, 2, 4, 8 or 16), such as "
                        "5x16 or \"Gen5 x16\", not '{}'.",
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
    SlotWatch watch(machine, target.device, {target.label, request.claims.attachment});
    try {
        run_plan(request.plan, target.device, target.node, watch, observer, result);
        return {analysis::judged(result)};
    } catch (const gpu::DeviceLost& error) {  // while it was being opened
        return {analysis::judged(result), Error(ExitCode::no_device, error.what()), true};
    } catch (const gpu::Unavailable& error) {
        return {analysis::judged(result), error};
    } catch (const Error& error) {
        return {analysis::judged(result), error, error.code() == ExitCode::no_device};
    }
}

}  // namespace slotbench::suite
