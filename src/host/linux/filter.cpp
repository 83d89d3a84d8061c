#include "slotbench/host/filter.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "slotbench/base/error.hpp"

namespace slotbench::host {

std::optional<std::string> filter_through(const std::string& program, std::string_view input) {
    std::array<int, 2> to_child{};
    std::array<int, 2> from_child{};
    if (::pipe2(to_child.data(), O_CLOEXEC) != 0 || ::pipe2(from_child.data(), O_CLOEXEC) != 0) {
        throw Error(ExitCode::failed, "cannot make a pipe to " + program + ".");
    }
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, to_child[0], STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, from_child[1], STDOUT_FILENO);
    auto name = program;
    std::array<char*, 2> arguments{name.data(), nullptr};
    pid_t child = 0;
    const bool started = ::posix_spawnp(&child, name.c_str(), &actions, nullptr, arguments.data(), environ) == 0;
    ::posix_spawn_file_actions_destroy(&actions);
    ::close(to_child[0]);
    ::close(from_child[1]);
    for (ssize_t written = 0; started && !input.empty() && written >= 0;) {
        written = ::write(to_child[1], input.data(), input.size());
        input.remove_prefix(written > 0 ? static_cast<std::size_t>(written) : 0);
    }
    ::close(to_child[1]);
    std::string output;
    std::array<char, 65536> buffer{};
    ssize_t count = 0;
    while ((count = ::read(from_child[0], buffer.data(), buffer.size())) > 0) {
        output.append(buffer.data(), static_cast<std::size_t>(count));
    }
    ::close(from_child[0]);
    if (!started) {
        return std::nullopt;
    }
    if (int status = 0; ::waitpid(child, &status, 0) != child || status != 0 || count < 0 || !input.empty()) {
        throw Error(ExitCode::failed, program + " failed.");
    }
    return output;
}

}  // namespace slotbench::host
