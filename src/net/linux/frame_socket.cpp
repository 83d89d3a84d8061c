#include "slotbench/net/frame_socket.hpp"

#include <arpa/inet.h>
#include <linux/filter.h>
#include <netpacket/packet.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <system_error>
#include <vector>

#include "descriptor.hpp"
#include "slotbench/base/error.hpp"

namespace slotbench::net {
namespace {

std::string frame_failure(const char* what) {
    return std::string(what) + ": " + std::generic_category().message(errno);
}

class PacketSocket : public FrameSocket {
public:
    PacketSocket(const Interface& network_interface, std::uint32_t id)
        : slot_bytes_(network_interface.mtu.value_or(0)),
          slots_(frames_per_batch * slot_bytes_),
          socket_(::socket(AF_PACKET, SOCK_DGRAM | SOCK_CLOEXEC, 0)) {  // deaf until it is bound, behind its filter
        if (!socket_) {
            throw Unsupported(errno == EPERM ? "raw frames need root or CAP_NET_RAW"
                                             : frame_failure("cannot open a packet socket"));
        }
        address_.sll_family = AF_PACKET;
        address_.sll_protocol = htons(frame_ether_type);
        address_.sll_ifindex = static_cast<int>(network_interface.index);
        address_.sll_halen = sizeof(MacAddress);
        if (!keep_only(id) || ::bind(socket_.get(), reinterpret_cast<sockaddr*>(&address_), sizeof address_) != 0) {
            throw Unsupported(frame_failure("cannot bind a packet socket"));
        }
        enlarge_queues();
    }

    [[nodiscard]] std::size_t queue_frames(std::size_t payload_bytes) const override {
        int queue_bytes = 0;
        socklen_t size = sizeof queue_bytes;
        ::getsockopt(socket_.get(), SOL_SOCKET, SO_RCVBUF, &queue_bytes, &size);
        // The kernel charges a frame's whole buffer, which a driver may have sized for the MTU.
        return queue_bytes / (std::max(2 * payload_bytes, slot_bytes_) + 2048);
    }

    std::size_t send(const MacAddress& to, std::uint32_t receiver_id, std::span<const Frame> frames) override {
        std::ranges::copy(to, address_.sll_addr);
        const auto count = std::min(frames.size(), frames_per_batch);
        for (std::size_t at = 0; at < count; ++at) {
            headers_[at] = {htonl(receiver_id), htonl(frames[at].number)};
            parts_[at] = {{{headers_[at].data(), raw_header_bytes},
                           {const_cast<std::byte*>(frames[at].payload.data()), frames[at].payload.size()}}};
            messages_[at] = {{&address_, sizeof address_, parts_[at].data(), parts_[at].size()}};
        }
        const int sent = ::sendmmsg(socket_.get(), messages_.data(), static_cast<unsigned>(count), MSG_DONTWAIT);
        if (sent >= 0) {
            return sent;
        }
        if (errno == EAGAIN) {
            wait_for(POLLOUT, std::chrono::milliseconds(10));
        } else if (errno == ENOBUFS) {
            ::usleep(50);  // the interface's queue turned the frame away, and no event tells when it has room
        } else if (errno != EINTR) {
            throw Error(ExitCode::failed, frame_failure("cannot send a raw frame"));
        }
        return 0;
    }

    std::span<const Frame> receive(std::chrono::milliseconds wait) override {
        auto count = take_waiting();
        if (count == 0 && wait.count() > 0 && wait_for(POLLIN, wait)) {
            count = take_waiting();
        }
        for (std::size_t at = 0; at < count; ++at) {
            arrived_[at].number = ntohl(headers_[at][1]);
            arrived_[at].payload = {&slots_[at * slot_bytes_], messages_[at].msg_len - raw_header_bytes};
            std::memcpy(arrived_[at].source.data(), sources_[at].sll_addr, sizeof(MacAddress));
        }
        return {arrived_.data(), count};
    }

private:
    /// Other transfers may share the interface. Loading the second word drops frames shorter than a header.
    bool keep_only(std::uint32_t id) {
        std::array<sock_filter, 5> steps{{{BPF_LD | BPF_W | BPF_ABS, 0, 0, 4},
                                          {BPF_LD | BPF_W | BPF_ABS, 0, 0, 0},
                                          {BPF_JMP | BPF_JEQ | BPF_K, 0, 1, id},
                                          {BPF_RET | BPF_K, 0, 0, UINT32_MAX},
                                          {BPF_RET | BPF_K, 0, 0, 0}}};
        const sock_fprog program{steps.size(), steps.data()};
        return ::setsockopt(socket_.get(), SOL_SOCKET, SO_ATTACH_FILTER, &program, sizeof program) == 0;
    }

    /// Root may pass the system's cap; anybody else gets what it allows.
    void enlarge_queues() {
        constexpr int queue_bytes = 4 << 20;
        for (const auto& [forced, capped] : {std::pair{SO_RCVBUFFORCE, SO_RCVBUF}, {SO_SNDBUFFORCE, SO_SNDBUF}}) {
            if (::setsockopt(socket_.get(), SOL_SOCKET, forced, &queue_bytes, sizeof queue_bytes) != 0) {
                ::setsockopt(socket_.get(), SOL_SOCKET, capped, &queue_bytes, sizeof queue_bytes);
            }
        }
    }

    bool wait_for(short event, std::chrono::milliseconds wait) {
        pollfd request{socket_.get(), event, 0};
        return ::poll(&request, 1, static_cast<int>(wait.count())) > 0;
    }

    std::size_t take_waiting() {
        for (std::size_t at = 0; at < frames_per_batch; ++at) {
            parts_[at] = {{{headers_[at].data(), raw_header_bytes}, {&slots_[at * slot_bytes_], slot_bytes_}}};
            messages_[at] = {{&sources_[at], sizeof(sockaddr_ll), parts_[at].data(), parts_[at].size()}};
        }
        const int count = ::recvmmsg(socket_.get(), messages_.data(), frames_per_batch, MSG_DONTWAIT, nullptr);
        if (count < 0 && errno != EAGAIN && errno != EINTR) {
            throw Error(ExitCode::failed, frame_failure("cannot receive raw frames"));
        }
        return std::max(count, 0);
    }

    template <class T>
    using Batch = std::array<T, frames_per_batch>;

    std::size_t slot_bytes_;
    std::vector<std::byte> slots_;
    Descriptor socket_;
    sockaddr_ll address_{};
    Batch<std::array<std::uint32_t, 2>> headers_{};
    Batch<std::array<iovec, 2>> parts_{};
    Batch<sockaddr_ll> sources_{};
    Batch<mmsghdr> messages_{};
    Batch<Frame> arrived_{};
};

}  // namespace

std::unique_ptr<FrameSocket> open_frame_socket(const Interface& network_interface, std::uint32_t id) {
    return std::make_unique<PacketSocket>(network_interface, id);
}

}  // namespace slotbench::net
