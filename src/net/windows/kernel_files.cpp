#include "../kernel_files.hpp"

#include "slotbench/base/error.hpp"

namespace slotbench::net {

std::unique_ptr<BorrowedParameters> borrow_parameters(const host::Path& /*folder*/,
                                                      const std::vector<std::string>& /*names*/) {
    throw Unsupported("kernel modules need Linux");
}

std::string ask_kernel_file(const host::Path& /*path*/, std::string_view /*question*/, host::Seconds /*timeout*/) {
    throw Unsupported("kernel modules need Linux");
}

}  // namespace slotbench::net
