#pragma once

#include <optional>
#include <string>
#include <vector>

#include "slotbench/base/error.hpp"

namespace slotbench::host {

/// Readies the process: Ctrl-C and termination become requests to stop, and a closed pipe or a file size limit
/// becomes a failed write. Returns the arguments in UTF-8, without the program's name.
std::vector<std::string> start_process(int argc, char** argv);

/// The exit code that the request to stop calls for, once there has been one. Safe on any thread.
std::optional<ExitCode> stop_request();

/// Long work calls this between its steps.
inline void throw_if_stopped() {
    if (const auto code = stop_request()) {
        throw Stopped(*code);
    }
}

/// In UTF-8; nothing if unset or empty.
std::optional<std::string> environment_variable(const char* name);

/// True also where it is empty.
bool is_in_environment(const char* name);

/// Makes the folder that holds the program the working folder, if it can.
void enter_program_folder();

}  // namespace slotbench::host
