#include "slotbench/net/system.hpp"

#include <mbedtls/md.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "slotbench/base/error.hpp"
#include "slotbench/host/files.hpp"

namespace slotbench::net {

void fill_randomly(std::span<std::byte> bytes) {
    if (::getentropy(bytes.data(), bytes.size()) != 0) {
        throw Error(ExitCode::failed, "the system gave no random bytes");
    }
}

std::array<unsigned char, 20> hmac_sha1(std::string_view key, std::string_view text) {
    using Bytes = const unsigned char*;
    std::array<unsigned char, 20> digest{};
    if (::mbedtls_md_hmac(::mbedtls_md_info_from_type(MBEDTLS_MD_SHA1), reinterpret_cast<Bytes>(key.data()), key.size(),
                          reinterpret_cast<Bytes>(text.data()), text.size(), digest.data()) != 0) {
        throw Error(ExitCode::failed, "the crypto library offers no HMAC-SHA-1");
    }
    return digest;
}

std::optional<host::Seconds> system_busy_time() {
    std::ifstream file("/proc/stat");
    std::string label;
    std::uint64_t user = 0, nice = 0, system = 0, idle = 0, waiting = 0, interrupts = 0, soft_interrupts = 0;
    if (!(file >> label >> user >> nice >> system >> idle >> waiting >> interrupts >> soft_interrupts)) {
        return std::nullopt;
    }
    const auto ticks = user + nice + system + interrupts + soft_interrupts;
    return host::Seconds(static_cast<double>(ticks) / static_cast<double>(::sysconf(_SC_CLK_TCK)));
}

std::optional<std::string> boot_identity() {
    return host::read_attribute("/proc/sys/kernel/random/boot_id");
}

TcpFacts tcp_facts_of(std::uintptr_t native_socket) {
    const auto socket = static_cast<int>(native_socket);
    TcpFacts facts;
    tcp_info info{};
    socklen_t size = sizeof info;
    if (::getsockopt(socket, IPPROTO_TCP, TCP_INFO, &info, &size) == 0 && info.tcpi_snd_mss > 0) {
        facts.segment_bytes = info.tcpi_snd_mss;
        facts.option_bytes = (info.tcpi_options & TCPI_OPT_TIMESTAMPS) != 0 ? TCPOLEN_TSTAMP_APPA : 0;
    }
    std::array<char, 32> name{};
    size = name.size() - 1;
    if (::getsockopt(socket, IPPROTO_TCP, TCP_CONGESTION, name.data(), &size) == 0) {
        facts.congestion_control = name.data();
    }
    return facts;
}

}  // namespace slotbench::net
