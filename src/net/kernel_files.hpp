#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "slotbench/host/clocks.hpp"
#include "slotbench/host/files.hpp"

// Writing to the files of a Linux kernel module. Elsewhere these throw Unsupported. Both start a process, so they
// must be called while the program has one thread.

namespace slotbench::net {

/// Parameters that are put back as they were when this object ends. A guardian process does it even if the program
/// is killed or crashes, and nobody else can borrow them until it has.
class BorrowedParameters {
public:
    virtual ~BorrowedParameters() = default;

    /// Throws Error(failed).
    virtual void set(const std::string& name, const std::string& value) = 0;

    /// Throws Error(failed) unless each parameter still reads as it was last set.
    virtual void check_unchanged() const = 0;
};

/// Throws Error(no_device) unless all the parameters can be read and written, or if they are borrowed already.
std::unique_ptr<BorrowedParameters> borrow_parameters(const host::Path& folder, const std::vector<std::string>& names);

/// Writes the question to the file and then reads the answer from it. Either may block for ever, so a process of its
/// own does it, and is killed after the timeout. Throws Error(failed) or Stopped.
std::string ask_kernel_file(const host::Path& path, std::string_view question, host::Seconds timeout);

}  // namespace slotbench::net
