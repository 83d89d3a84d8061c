// simulated_slotbench MACHINE.json ARGS... lays the machine out in a folder of its own, and enters slotbench's main.
#include <fmt/format.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <set>

#include "sysfs.hpp"
#include "timeline.hpp"

// The linker's --wrap=main gives these their names.
extern "C" int __real_main(int argc, char** argv);  // NOLINT(bugprone-reserved-identifier)
extern "C" int __wrap_main(int argc, char** argv);  // NOLINT(bugprone-reserved-identifier)

namespace slotbench::simulator {
namespace {

class ScratchFolder {
public:
    ScratchFolder() {
        auto name = std::filesystem::absolute(std::filesystem::temp_directory_path() / "slotbench-XXXXXX").string();
        if (::mkdtemp(name.data()) == nullptr) {
            throw std::system_error(errno, std::generic_category(), "cannot make " + name);
        }
        path = name;
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path, ignored);
    }

    std::filesystem::path path;
};

/// Points the commands that read the machine to its stand-in, unless the user has named another source.
void add_sysfs_option(std::vector<std::string>& arguments, const std::filesystem::path& sysfs) {
    const std::set<std::string> reading{"run", "check", "devices", "topology", "net run", "net serve", "net ntb"};
    const std::set<std::string> about_the_program{"-h", "--help", "--version"};
    if (arguments.empty() || (arguments[0].starts_with('-') && !about_the_program.contains(arguments[0]))) {
        arguments.insert(arguments.begin(), "run");
    }
    const bool two_words = arguments[0] == "net" && arguments.size() > 1;
    if (reading.contains(two_words ? "net " + arguments[1] : arguments[0]) &&
        std::ranges::none_of(arguments, [](const std::string& each) {
            return each.starts_with("--sysfs") || each.starts_with("--import");
        })) {
        arguments.insert(arguments.begin() + (two_words ? 2 : 1), {"--sysfs", sysfs.string()});
    }
}

int simulate(int argc, char** argv) {
    constexpr int bad_input = 2;
    if (argc < 2) {
        fmt::print(stderr, "Usage: scripts/simulate MACHINE.json [ARGS...]\n");
        return bad_input;
    }
    std::optional<ScratchFolder> folder;
    try {
        const auto text = read_text(argv[1]);
        const auto machine = parse_machine(text);
        write_line(folder.emplace().path / "machine.json", text);
        lay_out_sysfs(machine, folder->path / "sys");
    } catch (const std::exception& error) {
        const std::string_view cause = error.what();  // the JSON library's begin with a code in brackets
        fmt::print(stderr, "simulate: {}: {}. docs/simulator.md describes a machine's file.\n", argv[1],
                   cause.substr(cause.starts_with("[json") ? cause.find(' ') + 1 : 0));
        return bad_input;
    }
    ::setenv(folder_variable, folder->path.c_str(), 1);

    std::vector<std::string> arguments(argv + 2, argv + argc);
    add_sysfs_option(arguments, folder->path / "sys");
    std::vector<char*> pointers{argv[0]};
    for (auto& argument : arguments) {
        pointers.push_back(argument.data());
    }
    pointers.push_back(nullptr);
    return __real_main(static_cast<int>(pointers.size() - 1), pointers.data());
}

}  // namespace
}  // namespace slotbench::simulator

int __wrap_main(int argc, char** argv) {  // NOLINT(bugprone-reserved-identifier)
    // A child that slotbench starts is on its parent's machine, and has slotbench's own arguments.
    const bool is_child = std::getenv(slotbench::simulator::folder_variable) != nullptr;
    return is_child ? __real_main(argc, argv) : slotbench::simulator::simulate(argc, argv);
}
