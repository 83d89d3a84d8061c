#include "slotbench/cli/run_screen.hpp"

#include <algorithm>

#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/slot_labels.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/report/fleet_screens.hpp"

namespace slotbench::cli {
namespace {

host::Path folder_of_runs(const OutputChoice& output, const results::Platform& platform) {
    if (!output.file || output.to_stdout() || host::is_stream(host::path_from(*output.file))) {
        return host::path_from(output.folder) / file_name_from(platform.name);
    }
    const auto parent = host::path_from(*output.file).parent_path();
    return parent.empty() ? "." : parent;
}

/// A server has several NUMA nodes, or the display chip of a management controller (ASPEED's or Matrox's).
bool is_server(const suite::Machine& machine) {
    return machine.nodes.size() > 1 || std::ranges::any_of(machine.tree.devices, [](const results::PciDevice& each) {
               return each.id.starts_with("1a03:") || each.id.starts_with("102b:");
           });
}

}  // namespace

RunScreen::RunScreen(const RunOptions& options, const suite::Machine& machine, const suite::Target& target)
    : options_(options),
      machine_(machine),
      terminal_(options.output.terminal()),
      detail_(options.details              ? report::Detail::all
              : options.benchmarks.empty() ? report::Detail::glance
                                           : report::Detail::every_headline),
      folder_(folder_of_runs(options.output, machine.platform)),
      saved_(load_neighbours(folder_, host::path_from(options.output.file.value_or("")))) {
    if (target.device.is_software()) {
        print_aside(terminal(host::Stream::err)
                        .paragraph(target.device.name + " is a software device: the CPU stands in for a GPU, so no "
                                                        "slot will be measured.",
                                   "", report::Tone::warning));
    }
}

results::Result RunScreen::labelled(results::Result result) const {
    const auto* last = analysis::label_history(result, saved_).same_slot;
    if (result.slot && last != nullptr && !options_.claims.label) {
        result.slot->label = analysis::slot_name(last->result);
    }
    return result;
}

void RunScreen::show_summary(const results::Result& unlabelled) const {
    const auto result = labelled(unlabelled);
    const auto label = analysis::slot_name(result);
    options_.output.show(report::run_summary(terminal_, result, detail_) +
                         report::label_remark(terminal_, label, analysis::label_history(result, saved_),
                                              label != analysis::slot_name(unlabelled)));
}

void RunScreen::show_conclusion(const results::Result& result) const {
    const analysis::Run latest{"", result};
    const auto around = analysis::group_around(latest, saved_);
    if (const auto change = analysis::change_since_last_run(latest, saved_); change && analysis::crosses_pcie(result)) {
        options_.output.show(report::last_run_text(terminal_, *change));
    }
    const auto cards = std::ranges::count(machine_.devices, results::DeviceType::discrete, &gpu::DeviceInfo::type);
    const auto advice = report::run_advice(result, around, host::path_text(folder_), cards > 1 || is_server(machine_));
    options_.output.show(report::run_conclusion(terminal_, result, around, advice, detail_));
}

}  // namespace slotbench::cli
