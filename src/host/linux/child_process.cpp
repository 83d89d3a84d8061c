#include "slotbench/host/child_process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "slotbench/base/error.hpp"

namespace slotbench::host {

struct ChildProcess::Handles {
    pid_t id = 0;
    int output = -1;
};

ChildProcess::ChildProcess(const std::vector<std::string>& arguments) : handles_(std::make_unique<Handles>()) {
    auto words = arguments;
    words.insert(words.begin(), "slotbench");
    std::vector<char*> pointers(words.size() + 1);
    for (std::size_t index = 0; index < words.size(); ++index) {
        pointers[index] = words[index].data();
    }
    std::array<int, 2> ends{};
    int error = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? 0 : errno;
    if (error == 0) {
        posix_spawn_file_actions_t actions;
        ::posix_spawn_file_actions_init(&actions);
        ::posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
        error = ::posix_spawn(&handles_->id, "/proc/self/exe", &actions, nullptr, pointers.data(), environ);
        ::posix_spawn_file_actions_destroy(&actions);
        ::close(ends[1]);
        handles_->output = ends[0];
    }
    if (error != 0) {
        ::close(handles_->output);
        throw Error(ExitCode::failed, std::string("no child process could be started: ") + std::strerror(error));
    }
}

ChildProcess::~ChildProcess() {
    ::kill(handles_->id, SIGKILL);
    ::close(handles_->output);
    // One that is stuck in the kernel cannot die, and is left behind.
    for (const Stopwatch stopwatch;
         ::waitpid(handles_->id, nullptr, WNOHANG) == 0 && stopwatch.elapsed().count() < 2;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

void ChildProcess::read_some() {
    pollfd waiting{handles_->output, POLLIN, 0};
    if (::poll(&waiting, 1, 50) > 0) {
        std::array<char, 4096> bytes{};
        const auto count = ::read(handles_->output, bytes.data(), bytes.size());
        ended_ = count == 0;
        unread_.append(bytes.data(), count > 0 ? count : 0);
    }
}

void end_with_parent() {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
}

}  // namespace slotbench::host
