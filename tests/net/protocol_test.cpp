#include <gmock/gmock.h>

#include "slotbench/net/endpoint.hpp"
#include "slotbench/net/interface_device.hpp"
#include "slotbench/net/token.hpp"
#include "slotbench/net/transfer.hpp"

namespace slotbench::net {
namespace {

TEST(ControlMessage, KeepsTextFromBecomingAnotherLine) {
    const auto sent = ControlMessage("refuse").set_text("reason", "a=b\nproof=c");
    const auto read = ControlMessage::parse(sent.encode());
    EXPECT_EQ(read.text("reason"), "a=b?proof=c");
    EXPECT_FALSE(read.has("proof"));
}

TEST(ControlMessage, RefusesWhatIsMalformed) {
    for (const char* bytes :
         {"", "\n", "Open", "open\n", "open\nproof", "open\n=1", "open\na=1\na=2", "open\na=\x1b"}) {
        EXPECT_THROW(ControlMessage::parse(bytes), ProtocolError) << bytes;
    }
    EXPECT_THROW(ControlMessage::parse("open\na=" + std::string(max_control_bytes, 'x')), ProtocolError);
    for (const char* number : {"", "nan", "inf", "-1", "1e300", "1,", "1 "}) {
        EXPECT_THROW((void)ControlMessage::parse(std::string("outcome\nn=") + number).numbers("n"), ProtocolError)
            << number;
    }
}

TEST(ControlMessage, CarriesATransferAndTheLargestOutcome) {
    const Transfer transfer{Kind::raw, max_message_bytes, Seconds(0.35), UINT64_MAX, true, false, true};
    EXPECT_EQ(transfer_from(ControlMessage::parse(message_of(transfer).encode())), transfer);
    const Outcome outcome{{.payload_bytes = UINT64_MAX,
                           .samples = std::vector(samples_per_point, 1e-5 / 3),
                           .percentiles = results::Percentiles{1, 2, 3},
                           .histogram = std::vector(48, results::Bin{1.23457e10, 1.23458e10, 123456789})},
                          {.thread_cpu_s = 1.0 / 3}};
    const auto read = outcome_from(ControlMessage::parse(message_of(outcome).encode()));
    EXPECT_EQ(read.tally.samples, outcome.tally.samples);
    EXPECT_EQ(read.tally.percentiles, outcome.tally.percentiles);
    EXPECT_EQ(read.tally.histogram, outcome.tally.histogram);
    EXPECT_EQ(read.usage.thread_cpu_s, outcome.usage.thread_cpu_s);
    EXPECT_EQ(read.usage.dma_share, std::nullopt);
}

TEST(Token, HmacMatchesTheTestCasesOfRfc2202) {
    EXPECT_EQ(hmac("Jefe", "what do ya want for nothing?"), "effcdf6ae5eb2fa2d27416d5f184df9c259a7c79");
    EXPECT_EQ(hmac(std::string(80, '\xaa'), "Test Using Larger Than Block-Size Key - Hash Key First"),
              "aa4ae5e15272d00e95705637ce8a3b55ed402112");
}

TEST(Token, AProofFitsOneTokenAndOneChallenge) {
    const auto challenge = random_text();
    const auto proof = proof_of("token", challenge);
    EXPECT_TRUE(is_right_proof(proof, "token", challenge));
    EXPECT_FALSE(is_right_proof(proof, "Token", challenge));
    EXPECT_FALSE(is_right_proof(proof, "token", random_text()));
    EXPECT_FALSE(is_right_proof("", "token", challenge));
}

TEST(Endpoint, ReadsEachForm) {
    EXPECT_EQ(parse_endpoint("node2", 9), (Endpoint{"node2", 9}));
    EXPECT_EQ(parse_endpoint("node2:80", 9), (Endpoint{"node2", 80}));
    EXPECT_EQ(parse_endpoint("fe80::1%eth1", 9), (Endpoint{"fe80::1%eth1", 9}));
    EXPECT_EQ(parse_endpoint("[::1]", 9), (Endpoint{"::1", 9}));
    EXPECT_EQ(parse_endpoint("[::1]:80", 9).text(), "[::1]:80");
    for (const char* text : {"", ":80", "a:", "a:0", "a:65536", "a:http", "[::1", "[::1]80", "[]", "a b", "tcp://a"}) {
        EXPECT_THROW(parse_endpoint(text, 9), Error) << text;
    }
}

TEST(InterfaceRecord, DropsAMacAddressFromTheName) {
    EXPECT_EQ(publishable_name("enx0123456789ab"), "enx");
    EXPECT_EQ(publishable_name("enp129s0f1np1v2"), "enp129s0f1np1v2");
}

}  // namespace
}  // namespace slotbench::net
