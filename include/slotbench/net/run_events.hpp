#pragma once

#include <functional>
#include <string>

namespace slotbench::net {

/// How a run tells its caller where it is.
struct RunEvents {
    std::function<void(const std::string& step)> begin_step;
    std::function<void(const std::string& detail)> show_detail;
    /// A line that should stay on the screen. It may name an address, which a result must not.
    std::function<void(const std::string& line)> remark;
    /// A benchmark has been added to the result.
    std::function<void()> result_grew;
};

inline constexpr const char* client_to_server = "client-to-server";
inline constexpr const char* server_to_client = "server-to-client";

}  // namespace slotbench::net
