#include "slotbench/results/machine_check.hpp"

#include <gmock/gmock.h>

#include "slotbench/results/json.hpp"

namespace slotbench::results {
namespace {

TEST(MachineFile, ComesBackAsItWasWritten) {
    MachineCheck check{.verdict = Verdict::fault, .summary = "GPU 1 damages data"};
    check.gpus = {{.address = "0000:01:00.0", .verdict = Verdict::ok, .result = begin_result()},
                  {.address = "0000:09:00.0", .verdict = Verdict::fault, .warnings = {{"data_errors", "7 words"}}}};
    check.shared_links = {{.address = "0000:05:00.0", .alone_gb_per_s = {6.3, 6.3}, .together_gb_per_s = {3.1, 3.2}}};
    check.peers = {
        {.from = "0000:01:00.0", .to = "0000:09:00.0", .route = PeerRoute::direct, .status = Status::failed}};
    EXPECT_EQ(std::get<MachineCheck>(parse_saved_file(to_json(check))), check);
}

TEST(MachineFile, IsNeverTakenForOneRun) {
    EXPECT_THAT([] { from_json(to_json(MachineCheck())); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr("whole machine")));
}

TEST(MachineFile, OfALaterVersionIsRefused) {
    EXPECT_THAT([] { parse_saved_file(R"({"schema_version": 3, "kind": "machine"})"); },
                ::testing::ThrowsMessage<Error>(::testing::HasSubstr("newer than the 2")));
}

}  // namespace
}  // namespace slotbench::results
