#include "slotbench/host/child_process.hpp"

#include <system_error>

#include "slotbench/base/error.hpp"
#include "slotbench/host/windows_calls.hpp"

namespace slotbench::host {

struct ChildProcess::Handles {
    using Handle = std::unique_ptr<void, decltype(&::CloseHandle)>;
    Handle job{nullptr, ::CloseHandle};
    Handle process{nullptr, ::CloseHandle};
    Handle output{nullptr, ::CloseHandle};
};

ChildProcess::ChildProcess(const std::vector<std::string>& arguments) : handles_(std::make_unique<Handles>()) {
    const auto require = [](BOOL succeeded) {
        if (succeeded == FALSE) {
            throw Error(ExitCode::failed, "no child process could be started: " +
                                              std::system_category().message(static_cast<int>(::GetLastError())));
        }
    };
    std::wstring program(32768, L'\0');
    program.resize(::GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size())));
    std::wstring command_line = L"slotbench";
    for (const auto& argument : arguments) {
        command_line += L" " + to_utf16(argument);
    }

    HANDLE read_end = nullptr;
    HANDLE write_end = nullptr;
    require(::CreatePipe(&read_end, &write_end, nullptr, 0));
    handles_->output.reset(read_end);
    const Handles::Handle childs_end(write_end, ::CloseHandle);
    require(::SetHandleInformation(write_end, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT));
    STARTUPINFOW startup{.cb = sizeof startup,
                         .dwFlags = STARTF_USESTDHANDLES,
                         .hStdOutput = write_end,
                         .hStdError = ::GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION started{};
    require(::CreateProcessW(program.c_str(), command_line.data(), nullptr, nullptr, TRUE, 0, nullptr, nullptr,
                             &startup, &started));
    ::CloseHandle(started.hThread);
    handles_->process.reset(started.hProcess);

    // The job ends the child when its last handle is closed, however this process ends.
    handles_->job.reset(::CreateJobObjectW(nullptr, nullptr));
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    ::SetInformationJobObject(handles_->job.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
    ::AssignProcessToJobObject(handles_->job.get(), started.hProcess);
}

ChildProcess::~ChildProcess() {
    ::TerminateProcess(handles_->process.get(), 1);
    ::WaitForSingleObject(handles_->process.get(), 2000);  // one that is stuck in a driver is left behind
}

void ChildProcess::read_some() {
    DWORD count = 0;
    ended_ = ::PeekNamedPipe(handles_->output.get(), nullptr, 0, nullptr, &count, nullptr) == FALSE;
    if (count == 0) {
        ::Sleep(10);
        return;
    }
    std::string bytes(count, '\0');
    ended_ = ::ReadFile(handles_->output.get(), bytes.data(), count, &count, nullptr) == FALSE;
    unread_.append(bytes, 0, count);
}

void end_with_parent() {}  // the parent's job sees to it

}  // namespace slotbench::host
