#include "slotbench/suite/run.hpp"

#include "slotbench/analysis/judge/judge.hpp"

namespace slotbench::suite {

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
