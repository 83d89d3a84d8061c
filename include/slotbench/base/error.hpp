#pragma once

#include <stdexcept>
#include <string>

namespace slotbench {

enum class ExitCode {
    done = 0,
    failed = 1,
    bad_input = 2,
    no_device = 3,
    limit_missed = 4,
    inconclusive = 5,
    interrupted = 130,
    terminated = 143,
};

/// A failure to show to the user. The message says what happened and what to try; `main` prints it.
class Error : public std::runtime_error {
public:
    Error(ExitCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
    [[nodiscard]] ExitCode code() const { return code_; }

private:
    ExitCode code_;
};

/// The user asked the program to stop. Catch it only to save what was finished.
class Stopped : public Error {
public:
    explicit Stopped(ExitCode code) : Error(code, code == ExitCode::interrupted ? "interrupted" : "terminated") {}
};

/// The work cannot run here, for the reason given. It is recorded as a skip and is no failure.
class Unsupported : public Error {
public:
    explicit Unsupported(const std::string& reason) : Error(ExitCode::failed, reason) {}
};

}  // namespace slotbench
