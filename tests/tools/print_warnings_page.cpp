// Prints docs/warnings.md from the table of warnings. `cmake --build build --target warnings_page` saves it.
#include <iostream>

#include "slotbench/results/warning_table.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should end this tool loudly
int main() {
    using namespace slotbench::results;
    constexpr std::pair<Severity, const char*> sections[] = {
        {Severity::fault, "Faults\n\nSomething is broken. A fault is shown first."},
        {Severity::unreliable,
         "Unreliable figures\n\nThe figure is not the slot's. It is kept in the file and marked wherever it is shown, "
         "but it is never\naveraged, ranked, held to a limit or used in a finding."},
        {Severity::warning, "Warnings\n\nWorth a look, but it may be so by design."},
        {Severity::note, "Notes\n\nA fact about the method or the slot, shown on request."}};
    std::cout << "# Warnings\n\n"
                 "Every warning has a code, for scripts, and a severity. `slotbench explain CODE` prints what is said "
                 "here.\nEach is listed under its usual severity; a result gives the one that its evidence earned.\n";
    for (const auto& [severity, heading] : sections) {
        std::cout << "\n## " << heading << "\n\n| Code | Meaning | What to do |\n|---|---|---|\n";
        for (const auto& spec : warning_table) {
            if (spec.severity == severity) {
                std::cout << "| `" << spec.code << "` | " << spec.meaning << " | " << spec.remedy << " |\n";
            }
        }
    }
    return std::cout.flush() ? 0 : 1;
}
