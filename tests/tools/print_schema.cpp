// Prints results/schema.json, or with the argument `machine` results/machine-schema.json, from the model's lists of
// fields. `cmake --build build --target schema` saves both.
#include <cstdio>

#include "slotbench/results/json_fields.hpp"
#include "slotbench/results/machine_check.hpp"

namespace slotbench::results {
namespace {

Json rule_for_status(const char* figure) {
    return {{"if", {{"properties", {{"status", {{"enum", {"skipped", "failed"}}}}}}, {"required", {"status"}}}},
            {"then", {{"required", {"reason"}}, {"not", {{"required", {figure}}}}}},
            {"else", {{"required", {figure}}}}};
}

template <class T>
Json schema_of();

template <class T>
Json schema_of_record() {
    Json schema = {{"type", "object"}, {"properties", Json::object()}};
    const T sample{};
    T::fields(sample, [&]<class Member>(const char* key, const Member& /*member*/, const char* description,
                                        Presence presence = Presence::always) {
        Json property = {{"description", description}};
        property.update(schema_of<Member>());
        if (is_optional<Member> && presence == Presence::always) {
            property["type"] = Json::array({property["type"], "null"});
        }
        schema["properties"][key] = property;
        if (presence == Presence::required) {
            schema["required"].push_back(key);
        }
    });
    if constexpr (std::is_same_v<T, Point>) {
        schema.update(rule_for_status("value"));
    } else if constexpr (std::is_same_v<T, Benchmark>) {
        schema.update(rule_for_status("headline"));
        const Json point = {{"$ref", "#/definitions/point"}};
        schema["properties"]["headline"] = point;
        schema["properties"]["points"]["items"] = point;
    }
    return schema;
}

template <class T>
Json schema_of() {
    if constexpr (is_optional<T>) {
        return schema_of<typename T::value_type>();
    } else if constexpr (NamedEnum<T>) {
        // Examples and not an enum: later releases may add names, and readers pass over them.
        Json schema = {{"type", "string"}};
        for (const auto& [value, name] : names(T{})) {
            schema["examples"].push_back(name);
        }
        return schema;
    } else if constexpr (std::is_same_v<T, std::string>) {
        return {{"type", "string"}};
    } else if constexpr (std::is_same_v<T, bool>) {
        return {{"type", "boolean"}};
    } else if constexpr (std::is_unsigned_v<T>) {
        return {{"type", "integer"}, {"minimum", 0}};
    } else if constexpr (std::is_arithmetic_v<T>) {
        return {{"type", std::is_integral_v<T> ? "integer" : "number"}};
    } else if constexpr (std::is_same_v<T, Interval>) {
        return {{"type", "array"}, {"items", schema_of<double>()}, {"minItems", 2}, {"maxItems", 2}};
    } else if constexpr (Sequence<T>) {
        return {{"type", "array"}, {"items", schema_of<typename T::value_type>()}};
    } else if constexpr (std::is_same_v<T, Result>) {
        return {{"type", "object"}, {"if", {{"type", "object"}}}, {"then", {{"$ref", "schema.json"}}}};  // or null
    } else {
        return schema_of_record<T>();
    }
}

template <class File>
Json schema_of_file(const char* title) {
    Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
    schema.update(schema_of_record<File>());
    schema["properties"]["schema_version"]["const"] = File().schema_version;
    return schema;
}

std::string schema_text(bool of_machine) {
    if (of_machine) {
        return json_text(schema_of_file<MachineCheck>("A machine that slotbench checked"));
    }
    auto schema = schema_of_file<Result>("A slotbench result");
    schema["definitions"]["point"] = schema_of<Point>();
    return json_text(schema);
}

}  // namespace
}  // namespace slotbench::results

// NOLINTNEXTLINE(bugprone-exception-escape): an exception should end this tool loudly
int main(int count, char** arguments) {
    const bool of_machine = count > 1 && std::string_view(arguments[1]) == "machine";
    return std::fputs(slotbench::results::schema_text(of_machine).c_str(), stdout) < 0 ? 1 : 0;
}
