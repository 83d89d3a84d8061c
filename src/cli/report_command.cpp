#include "slotbench/cli/commands.hpp"

namespace slotbench::cli {

// Not built yet.
void add_report_command(CLI::App& /*app*/, Action& /*action*/) {}

}  // namespace slotbench::cli
