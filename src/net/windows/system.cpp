#include "slotbench/net/system.hpp"

// clang-format off
#include <winsock2.h>
#include <ws2tcpip.h>
#include <windows.h>
#include <bcrypt.h>
// clang-format on

#include "slotbench/base/error.hpp"

namespace slotbench::net {

void fill_randomly(std::span<std::byte> bytes) {
    if (::BCryptGenRandom(nullptr, reinterpret_cast<PUCHAR>(bytes.data()), static_cast<ULONG>(bytes.size()),
                          BCRYPT_USE_SYSTEM_PREFERRED_RNG) != 0) {
        throw Error(ExitCode::failed, "the system gave no random bytes");
    }
}

std::array<unsigned char, 20> hmac_sha1(std::string_view key, std::string_view text) {
    const auto bytes = [](std::string_view view) { return reinterpret_cast<PUCHAR>(const_cast<char*>(view.data())); };
    std::array<unsigned char, 20> digest{};
    BCRYPT_ALG_HANDLE sha1 = nullptr;
    ::BCryptOpenAlgorithmProvider(&sha1, BCRYPT_SHA1_ALGORITHM, nullptr, BCRYPT_ALG_HANDLE_HMAC_FLAG);
    const auto status = ::BCryptHash(sha1, bytes(key), static_cast<ULONG>(key.size()), bytes(text),
                                     static_cast<ULONG>(text.size()), digest.data(), digest.size());
    ::BCryptCloseAlgorithmProvider(sha1, 0);
    if (status != 0) {
        throw Error(ExitCode::failed, "Windows offers no HMAC-SHA-1");
    }
    return digest;
}

std::optional<host::Seconds> system_busy_time() {
    FILETIME idle{}, kernel{}, user{};
    if (::GetSystemTimes(&idle, &kernel, &user) == 0) {
        return std::nullopt;
    }
    const auto seconds = [](const FILETIME& time) {
        return static_cast<double>(std::uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime) * 1e-7;
    };
    return host::Seconds(seconds(user) + seconds(kernel) - seconds(idle));  // kernel time includes the idle time
}

std::optional<std::string> boot_identity() {
    return std::nullopt;
}

TcpFacts tcp_facts_of(std::uintptr_t native_socket) {
    constexpr int max_segment_option = 4;  // TCP_MAXSEG, which older headers lack
    TcpFacts facts;
    DWORD segment_bytes = 0;
    int size = sizeof segment_bytes;
    auto* value = reinterpret_cast<char*>(&segment_bytes);
    if (::getsockopt(native_socket, IPPROTO_TCP, max_segment_option, value, &size) == 0 && segment_bytes > 0) {
        facts.segment_bytes = segment_bytes;
    }
    return facts;
}

}  // namespace slotbench::net
