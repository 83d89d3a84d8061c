#include "slotbench/cli/closing_advice.hpp"

#include <fmt/format.h>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/report/screens.hpp"
#include "slotbench/report/text_table.hpp"

namespace slotbench::cli {

std::string closing_advice(const results::Result& just_measured, const std::optional<host::Path>& saved_at,
                           const host::Path& results_folder) {
    auto folder = saved_at ? saved_at->parent_path() : results_folder / file_name_from(just_measured.platform.name);
    if (folder.empty()) {
        folder = ".";
    }
    const analysis::Run latest{"", just_measured};
    const auto saved = load_neighbours(folder, saved_at.value_or(host::Path()));
    const auto group = analysis::group_around(latest, saved);
    if (group.comparisons.empty()) {
        return report::wrapped(
            group.warnings.empty() ? report::next_step(just_measured) : group.warnings.front().message, "Next: ");
    }
    return report::comparisons_text(group) +
           fmt::format("\nFor charts, run `slotbench report` on the folder {}\n", printable(host::path_text(folder)));
}

}  // namespace slotbench::cli
