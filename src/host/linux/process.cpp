#include "slotbench/host/process.hpp"

#include <atomic>
#include <csignal>
#include <cstdlib>
#include <filesystem>

namespace slotbench::host {
namespace {

std::atomic<int> stop_signal{0};

void note_stop_signal(int signal) {
    stop_signal = signal;
}

void handle_signal(int signal, void (*handler)(int)) {
    struct sigaction action {};  // no SA_RESTART: a blocked call returns, so that its caller can look
    action.sa_handler = handler;
    ::sigaction(signal, &action, nullptr);
}

}  // namespace

std::vector<std::string> start_process(int argc, char** argv) {
    handle_signal(SIGINT, note_stop_signal);
    handle_signal(SIGTERM, note_stop_signal);
    struct sigaction hang_up {};
    if (::sigaction(SIGHUP, nullptr, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN) {  // nohup keeps its meaning
        handle_signal(SIGHUP, note_stop_signal);
    }
    handle_signal(SIGPIPE, SIG_IGN);
    handle_signal(SIGXFSZ, SIG_IGN);
    return {argv + std::min(argc, 1), argv + argc};
}

std::optional<ExitCode> stop_request() {
    const int signal = stop_signal;
    if (signal == 0) {
        return std::nullopt;
    }
    return signal == SIGINT ? ExitCode::interrupted : ExitCode::terminated;
}

std::optional<std::string> environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr || *value == '\0' ? std::nullopt : std::optional<std::string>(value);
}

bool is_in_environment(const char* name) {
    return std::getenv(name) != nullptr;
}

void enter_program_folder() {
    std::error_code ignored;
    std::filesystem::current_path(std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path(), ignored);
}

}  // namespace slotbench::host
