#include <gmock/gmock.h>

#include "benchmarks/common/flow_set.hpp"

namespace slotbench::benchmarks {
namespace {

using ::testing::DoubleEq;
using ::testing::ElementsAre;

FlowTimes even_flow(double released_ns, double piece_ns) {
    return {released_ns, std::vector<double>(8, piece_ns), 1000};
}

TEST(Overlap, FlowsSideBySideKeepTheirOwnRates) {
    auto wide = even_flow(5, 100);
    wide.piece_bytes = 4000;
    EXPECT_THAT(rates_in_overlap({even_flow(0, 100), wide}, 810), ElementsAre(DoubleEq(10), DoubleEq(40)));
}

TEST(Overlap, PiecesThatRanAloneDoNotCount) {
    // The first has the link to itself for two pieces, and the second for its last two.
    const FlowTimes early{0, {50, 50, 100, 100, 100, 100, 100, 100}, 1000};
    const FlowTimes late{100, {100, 100, 100, 100, 100, 100, 50, 50}, 1000};
    EXPECT_THAT(rates_in_overlap({early, late}, 800), ElementsAre(DoubleEq(10), DoubleEq(10)));
}

TEST(Overlap, FlowsThatWereReleasedTogetherButTookTurnsAreRejected) {
    EXPECT_THAT(rates_in_overlap({even_flow(0, 100), even_flow(1, 100)}, 1600), ::testing::IsEmpty());
}

TEST(Overlap, FlowsThatTookShortTurnsAreRejected) {
    // Turns of three pieces on a link that carries 20. The pieces in the overlap would add up to more than that.
    const FlowTimes first{0, {50, 50, 50, 200, 50, 50, 200, 50}, 1000};
    const FlowTimes second{0, {200, 50, 50, 200, 50, 50, 150, 50}, 1000};
    EXPECT_THAT(rates_in_overlap({first, second}, 800), ::testing::IsEmpty());
}

TEST(Overlap, ALateReleaseOrAnEarlyEndIsRejected) {
    EXPECT_THAT(rates_in_overlap({even_flow(0, 100), even_flow(500, 100)}, 1300), ::testing::IsEmpty());
    EXPECT_THAT(rates_in_overlap({even_flow(0, 100), even_flow(0, 30)}, 800), ::testing::IsEmpty());
}

TEST(Overlap, AFlowByItselfNeedsNone) {
    EXPECT_THAT(rates_in_overlap({even_flow(0, 100)}, 5000), ElementsAre(DoubleEq(10)));
}

}  // namespace
}  // namespace slotbench::benchmarks
