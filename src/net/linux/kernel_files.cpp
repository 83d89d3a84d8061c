#include "../kernel_files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <map>
#include <system_error>

#include "descriptor.hpp"
#include "slotbench/host/process.hpp"

namespace slotbench::net {
namespace {

/// The errno, or 0.
int write_kernel_file(const host::Path& path, std::string_view text, int flags) {
    const Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC | flags));
    return file && ::write(file.get(), text.data(), text.size()) >= 0 ? 0 : errno;
}

/// A forked copy of this process, with a pipe between the two.
class Helper {
public:
    Helper() : Helper(make_pipe()) {}

    [[nodiscard]] bool is_child() const { return id_ == 0; }
    [[nodiscard]] pid_t id() const { return id_; }
    void kill() const { ::kill(id_, SIGKILL); }

    /// The exit code, or EINTR if a signal ended it.
    [[nodiscard]] int wait() const {
        int status = 0;
        while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
        }
        return WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
    }

    Descriptor reading;
    Descriptor writing;

private:
    explicit Helper(std::array<int, 2> ends) : reading(ends[0]), writing(ends[1]), id_(::fork()) {
        if (id_ < 0) {
            throw Error(ExitCode::failed, "cannot start a process: " + std::generic_category().message(errno));
        }
    }

    static std::array<int, 2> make_pipe() {
        std::array<int, 2> ends{};
        if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
            throw Error(ExitCode::failed, "cannot make a pipe: " + std::generic_category().message(errno));
        }
        return ends;
    }

    pid_t id_;
};

/// The lock comes first, or another run's settings could pass for the originals.
std::map<std::string, std::string> lock_and_read(const Descriptor& lock, const host::Path& folder,
                                                 const std::vector<std::string>& names) {
    if (lock && ::flock(lock.get(), LOCK_EX | LOCK_NB) != 0) {
        throw Error(ExitCode::no_device,
                    errno == EWOULDBLOCK
                        ? "another `slotbench net ntb` is using the module. Try again when it has ended."
                        : "cannot lock the module's parameters: " + std::generic_category().message(errno));
    }
    std::map<std::string, std::string> originals;
    for (const auto& name : names) {
        const auto value = host::read_attribute(folder / name);
        if (!lock || !value || !Descriptor(::open((folder / name).c_str(), O_WRONLY | O_CLOEXEC))) {
            throw Error(ExitCode::no_device, fmt::format("cannot change {}. Load the module, and run as root.",
                                                         host::path_text(folder / name)));
        }
        originals[name] = *value;
    }
    return originals;
}

class GuardedParameters : public BorrowedParameters {
public:
    GuardedParameters(host::Path folder, const std::vector<std::string>& names)
        : folder_(std::move(folder)),
          lock_(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
          originals_(lock_and_read(lock_, folder_, names)) {
        if (guardian_.is_child()) {
            guard();
        }
        ::setpgid(guardian_.id(), 0);  // a signal to the whole job must not reach it
    }

    ~GuardedParameters() override {
        guardian_.writing.close();
        if (guardian_.wait() != 0) {
            restore();
        }
    }
    GuardedParameters(const GuardedParameters&) = delete;
    GuardedParameters& operator=(const GuardedParameters&) = delete;

    void set(const std::string& name, const std::string& value) override {
        if (const int error = write_kernel_file(folder_ / name, value + "\n", O_TRUNC)) {
            throw Error(ExitCode::failed,
                        fmt::format("cannot set {}: {}", name, std::generic_category().message(error)));
        }
        settings_[name] = value;
    }

    void check_unchanged() const override {
        for (const auto& [name, value] : settings_) {
            if (host::read_attribute(folder_ / name) != value) {
                throw Error(ExitCode::failed, fmt::format("another program changed {} during a test", name));
            }
        }
    }

private:
    /// The pipe ends when the program closes it or dies.
    [[noreturn]] void guard() {
        guardian_.writing.close();
        char byte = 0;
        while (::read(guardian_.reading.get(), &byte, 1) < 0 && errno == EINTR) {
        }
        restore();
        ::_exit(0);
    }

    void restore() const {
        for (const auto& [name, value] : originals_) {
            write_kernel_file(folder_ / name, value + "\n", O_TRUNC);
        }
    }

    host::Path folder_;
    Descriptor lock_;  ///< the guardian inherits it, so it outlasts a killed program
    std::map<std::string, std::string> originals_;
    std::map<std::string, std::string> settings_;
    Helper guardian_;
};

/// The helper's work. It ends with the errno as its exit code.
[[noreturn]] void relay_answer(const host::Path& path, std::string_view question, int output, pid_t parent) {
    ::prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (::getppid() != parent) {  // it died before that request
        ::_exit(ECHILD);
    }
    if (const int error = write_kernel_file(path, question, 0)) {
        ::_exit(error);
    }
    const int file = ::open(path.c_str(), O_RDONLY);
    std::array<char, 4096> text{};
    ssize_t size = 0;
    while (file >= 0 && (size = ::read(file, text.data(), text.size())) > 0 && ::write(output, text.data(), size) > 0) {
    }
    ::_exit(file < 0 || size != 0 ? errno : 0);
}

/// Everything up to the pipe's end, or nothing if the time ran out or the user asked to stop.
std::optional<std::string> read_answer(int input, host::Seconds timeout) {
    std::string answer;
    for (const host::Stopwatch waited; waited.elapsed() < timeout && !host::stop_request();) {
        pollfd request{input, POLLIN, 0};
        if (::poll(&request, 1, 100) > 0) {
            std::array<char, 4096> text{};
            const auto size = ::read(input, text.data(), text.size());
            if (size == 0) {
                return answer;
            }
            answer.append(text.data(), std::max<ssize_t>(size, 0));
        }
    }
    return std::nullopt;
}

}  // namespace

std::unique_ptr<BorrowedParameters> borrow_parameters(const host::Path& folder, const std::vector<std::string>& names) {
    return std::make_unique<GuardedParameters>(folder, names);
}

std::string ask_kernel_file(const host::Path& path, std::string_view question, host::Seconds timeout) {
    const auto parent = ::getpid();
    Helper helper;
    if (helper.is_child()) {
        relay_answer(path, question, helper.writing.get(), parent);
    }
    helper.writing.close();
    const auto answer = read_answer(helper.reading.get(), timeout);
    if (!answer) {
        helper.kill();
    }
    const int error = helper.wait();
    host::throw_if_stopped();
    if (!answer) {
        throw Error(ExitCode::failed, fmt::format("no answer came within {:g} s", timeout.count()));
    }
    if (error != 0) {
        throw Error(ExitCode::failed, std::generic_category().message(error));
    }
    return *answer;
}

}  // namespace slotbench::net
