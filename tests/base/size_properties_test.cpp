#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "slotbench/base/error.hpp"
#include "slotbench/base/sizes.hpp"

namespace slotbench {
namespace {

RC_GTEST_PROP(SizeProperties, WhatIsPrintedReadsBack, ()) {
    const auto size = *rc::gen::inRange<std::uint64_t>(1, 1U << 20U) << *rc::gen::inRange(0U, 42U);
    RC_ASSERT(parse_size(format_size(size)) == size);
}

RC_GTEST_PROP(SizeProperties, AnyTextGivesRisingSizesOrABadInputError, ()) {
    const auto text = *rc::gen::container<std::string>(rc::gen::elementOf(std::string("0112489KMib.,")));
    try {
        std::uint64_t last = 0;
        for (const auto size : parse_size_list(text.substr(0, 6))) {
            RC_ASSERT(size > last);
            last = size;
        }
    } catch (const Error& error) {
        RC_ASSERT(error.code() == ExitCode::bad_input);
    }
}

}  // namespace
}  // namespace slotbench
