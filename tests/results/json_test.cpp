#include "slotbench/results/json.hpp"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <cmath>

namespace slotbench::results {
namespace {

using namespace std::string_view_literals;
using ::testing::HasSubstr;

/// Fills any record through its list of fields, so that a new field is covered as soon as it exists.
template <class T>
void fill_at_random(T& value) {
    const auto below = [](std::size_t limit) { return *rc::gen::arbitrary<std::uint64_t>() % limit; };
    if constexpr (requires { value.has_value(); }) {
        if (below(2) == 0) {
            fill_at_random(value.emplace());
        }
    } else if constexpr (NamedEnum<T>) {
        value = names(value).at(below(names(value).size())).first;
    } else if constexpr (std::is_same_v<T, std::string>) {
        constexpr std::array pieces{"a"sv, "\""sv, "\\"sv, "\n"sv, "\0"sv, "[{"sv, "é"sv, "插"sv, "😀"sv};
        for (auto count = below(4); count > 0; --count) {
            value += pieces.at(below(pieces.size()));
        }
    } else if constexpr (std::is_floating_point_v<T>) {
        value =
            std::ldexp(static_cast<double>(*rc::gen::arbitrary<std::int64_t>()), static_cast<int>(below(200)) - 120);
    } else if constexpr (std::is_integral_v<T>) {
        value = *rc::gen::arbitrary<T>();
    } else if constexpr (requires { value.begin(); }) {
        if constexpr (requires { value.resize(0); }) {
            value.resize(below(3));
        }
        for (auto& item : value) {
            fill_at_random(item);
        }
    } else {
        T::fields(value, [](const char* /*key*/, auto& member, const auto&... /*rest*/) { fill_at_random(member); });
    }
}

/// "other" for sound JSON that is no result.
std::string refusal_of(std::string_view bytes) {
    try {
        from_json(bytes);
        return "accepted";
    } catch (const NotAResult&) {
        return "other";
    } catch (const Error& error) {
        EXPECT_EQ(error.code(), ExitCode::bad_input);
        return error.what();
    }
}

std::string result_with(const std::string& members) {
    return R"({"schema_version": 1, "benchmarks": [], )" + members + "}";
}

}  // namespace

RC_GTEST_PROP(ResultJson, AnyResultSurvivesTheRoundTrip, ()) {
    Result result;
    fill_at_random(result);
    result.schema_version = current_schema_version;
    const bool same = from_json(to_json(result)) == result;
    RC_ASSERT(same);
}

RC_GTEST_PROP(ResultJson, AnyMachineFileSurvivesTheRoundTrip, ()) {
    MachineCheck check;
    fill_at_random(check);
    check.schema_version = machine_schema_version;
    check.kind = "machine";
    const bool same = std::get<MachineCheck>(parse_saved_file(to_json(check))) == check;
    RC_ASSERT(same);
}

TEST(ResultJson, EveryBeginningOfAFileIsCutShort) {
    const auto text = to_json({.platform = {.name = "é"}, .benchmarks = {{.headline = Point{.value = -1.5e-7}}}});
    for (std::size_t length = 1; length < text.rfind('}'); ++length) {
        ASSERT_THAT(refusal_of(text.substr(0, length)), HasSubstr("cut short")) << text.substr(0, length);
    }
    EXPECT_THAT(refusal_of(text.substr(0, 40) + std::string(100, '\0')), HasSubstr("cut short"));
    EXPECT_THAT(refusal_of(" \r\n"), HasSubstr("empty"));
}

TEST(ResultJson, OtherJsonIsToldFromADamagedResult) {
    for (const char* other :
         {"[]", "3", "null", "{}", R"({"benchmarks": [], "context": {}})", R"({"schema_version": "2.0"})"}) {
        EXPECT_EQ(refusal_of(other), "other") << other;
    }
    EXPECT_EQ(refusal_of(R"({"platform": {}, "benchmarks": []})"), "schema_version is missing");
    EXPECT_EQ(refusal_of(R"({"schema_version": 1, "platform": {}})"), "benchmarks is missing");
    EXPECT_EQ(refusal_of(result_with(R"("slot": {"chipset_hops": -1})")), "slot.chipset_hops is out of range");
    EXPECT_THAT(refusal_of("{\n\"value\": NaN}"),
                ::testing::AllOf(HasSubstr("line 2, column 10"), HasSubstr("'\"value\": N'")));
    EXPECT_THAT(refusal_of(result_with(R"("seed": 1e999)")), HasSubstr("too large"));
}

TEST(ResultJson, ANewerVersionIsNamedWhateverElseChanged) {
    EXPECT_THAT(refusal_of(R"({"benchmarks": 7, "schema_version": 2})"), HasSubstr("schema_version is 2, newer"));
}

TEST(ResultJson, UnknownKeysAndNamesArePassedOver) {
    const auto result = from_json(result_with(R"("later": [{}], "slot": {"attachment": "cxl", "chipset_hops": 2.0})"));
    EXPECT_EQ(result.slot, (Slot{.attachment = Attachment::unknown, .chipset_hops = 2}));
    EXPECT_EQ(from_json(result_with(R"("source": " Published")")).source, Source::published);
}

TEST(ResultJson, NestingIsLimitedTo64) {
    const auto nested = [](std::size_t depth) {
        return result_with("\"x\": " + std::string(depth - 1, '[') + std::string(depth - 1, ']'));
    };
    EXPECT_EQ(refusal_of(nested(64)), "accepted");
    EXPECT_THAT(refusal_of(nested(65)), HasSubstr("more than 64 deep"));
    EXPECT_EQ(refusal_of(result_with(R"("x": "\")" + std::string(99, '[') + "\"")), "accepted");
}

TEST(ResultJson, AnEndlessListOfObjectsIsRefused) {
    std::string numbers;
    for (int count = 0; count < 99'999; ++count) {
        numbers += "0,";
    }
    EXPECT_EQ(refusal_of(result_with("\"x\": [" + numbers + "0], \"y\": [{}]")), "accepted");
    EXPECT_THAT(refusal_of(result_with("\"x\": [" + numbers + "{},{}]")), HasSubstr("more than 100,000 entries"));
}

TEST(ResultJson, BytesOfAnotherEncodingAreRefusedWithTheirPlace) {
    EXPECT_THAT(refusal_of("{\n\"é\": \"gr\xf6\xdf\", \"b\": 1}"),
                HasSubstr("is not UTF-8 or UTF-16 at line 2, column 9"));
    EXPECT_THAT(refusal_of("\xff\xfe{\0\x3d\xd8\x00\xde\x3d\xd8}\0\n\0"sv), HasSubstr("at line 1, column 3"));
}

}  // namespace slotbench::results
