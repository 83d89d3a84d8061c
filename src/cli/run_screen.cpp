#include "slotbench/cli/run_screen.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/analysis/findings.hpp"
#include "slotbench/analysis/identity.hpp"
#include "slotbench/analysis/slot_labels.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/report/answers.hpp"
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

std::string RunScreen::label_remark(const results::Result& unlabelled) const {
    const auto result = labelled(unlabelled);
    const auto label = analysis::slot_name(result);
    const auto [same_slot, same_label] = analysis::label_history(result, saved_);
    std::string contradiction;
    if (same_label != nullptr) {
        contradiction =
            fmt::format("“{}” is also the name of another slot of this machine, in {}.", label, same_label->file);
    } else if (same_slot != nullptr && analysis::slot_name(same_slot->result) != label) {
        contradiction =
            fmt::format("This slot was called “{}” in its last run, and is now “{}”, so the two count apart.",
                        analysis::slot_name(same_slot->result), label);
    }
    if (!contradiction.empty()) {
        return terminal_.warnings({{"label_conflict", contradiction + " `slotbench label` renames saved runs."}});
    }
    return label == analysis::slot_name(unlabelled)
               ? ""
               : terminal_.paragraph("The slot keeps the name of its last run; --slot gives another.", "",
                                     report::Tone::faint);
}

void RunScreen::show_summary(const results::Result& unlabelled) const {
    options_.output.show(report::run_summary(terminal_, labelled(unlabelled), detail_) + label_remark(unlabelled));
}

std::string RunScreen::advice(const results::Result& result, const analysis::Group& around) const {
    const analysis::Run run{"", result};
    const auto pool = analysis::pool_of({&run});
    const auto is_fault = [](const results::Warning& each) { return each.severity == results::Severity::fault; };
    const auto cards = std::ranges::count(machine_.devices, results::DeviceType::discrete, &gpu::DeviceInfo::type);
    if (!analysis::crosses_pcie(result)) {
        return report::next_step(result);
    }
    if (!analysis::faults_of(pool).empty() || std::ranges::any_of(report::warnings_of(result), is_fault) ||
        report::doubts_a_main_figure(pool)) {
        return "Deal with what is named above, and run again. `slotbench explain` lists the remedies.";
    }
    if (!around.comparisons.empty()) {
        return fmt::format("For charts, run `slotbench report` on the folder {}", host::path_text(folder_));
    }
    if (!around.warnings.empty()) {
        return around.warnings.front().message;
    }
    return cards > 1 || is_server(machine_)
               ? "`slotbench check` tests every GPU here, and says whether any is at fault."
               : report::next_step(result);
}

void RunScreen::show_conclusion(const results::Result& result) const {
    const analysis::Run latest{"", result};
    const auto around = analysis::group_around(latest, saved_);
    if (const auto change = analysis::change_since_last_run(latest, saved_); change && analysis::crosses_pcie(result)) {
        options_.output.show(report::last_run_text(terminal_, *change));
    }
    options_.output.show(report::run_conclusion(terminal_, result, around, advice(result, around), detail_));
}

}  // namespace slotbench::cli
