#include "slotbench/cli/report_options.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "slotbench/base/error.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/cli/result_output.hpp"
#include "slotbench/cli/validators.hpp"
#include "slotbench/host/files.hpp"
#include "slotbench/host/terminal.hpp"

namespace slotbench::cli {
namespace {

bool is_listed(std::string_view word, std::string_view list) {
    return std::ranges::count(split(list, ' '), word) > 0;
}

void refuse_if(bool clashes, const std::string& message) {
    if (clashes) {
        throw Error(ExitCode::bad_input, message);
    }
}

void read_picture_size(const std::string& text, report::Look& look) {
    const auto lower = to_lower(trim(text));
    const auto sides = split(lower, 'x');
    look.width_px = parse_integer<std::size_t>(sides.front()).value_or(0);
    look.height_px = sides.size() == 2 ? parse_integer<std::size_t>(sides.back()).value_or(0) : 0;
    const auto fits = [](std::size_t pixels) { return pixels >= 300 && pixels <= 8000; };
    refuse_if(
        sides.size() > 2 || !fits(look.width_px) || (sides.size() == 2 && !fits(look.height_px)),
        fmt::format("--size takes a width, or a width and a height, of 300 to 8000 pixels, as in 1920x1080, not '{}'.",
                    text));
}

void add_look_options(CLI::App& command, ReportOptions& options) {
    using Text = const std::string&;
    auto& look = options.look;
    command.add_option("--title", look.title, "The title of the chart, page or table")
        ->type_name("TEXT")
        ->check(not_blank());
    command
        .add_option("--rename", options.renames,
                    "Show a board, slot, machine or GPU under another name; may be repeated")
        ->type_name("OLD=NEW")
        ->allow_extra_args(false);
    command
        .add_option("--board-order,--order", options.order, "These boards first, as B650,Z890; part of a name will do")
        ->type_name("LIST")
        ->allow_extra_args(false);
    command
        .add_option_function<std::string>(
            "--theme", [&look](Text word) { look.theme = word == "dark" ? report::Theme::dark : report::Theme::light; },
            "Fix the colours (default: the reader's; light for png)")
        ->type_name("light|dark")
        ->transform(CLI::IsMember({"light", "dark"}, CLI::ignore_case));
    command
        .add_option_function<std::string>(
            "--size", [&look](Text text) { read_picture_size(text, look); },
            "Of a chart in pixels, as 1920x1080 or 600")
        ->type_name("WxH");
    command.add_flag("--linear", look.linear, "Draw curves on a linear axis from zero");
    command.add_flag_callback(
        "--no-bands", [&look] { look.bands = false; }, "Leave out the curves' error bands");
    command.add_flag_callback(
        "--no-published", [&look] { look.published = false; }, "Leave out other people's figures");
}

}  // namespace

void ReportOptions::settle() {
    auto ending = to_lower(host::path_text(host::path_from(output).extension()));
    ending = ending == ".prom" ? "prometheus" : ending.substr(ending.empty() ? 0 : 1);
    if (chart.empty() && !folder.empty()) {
        chart = "all";
    }
    if (format.empty()) {
        format = is_listed(ending, "html svg png md csv prometheus") ? ending
                 : !rows.empty()                                     ? "csv"
                 : table                                             ? "md"
                 : !chart.empty() || look.width_px > 0               ? "svg"
                                                                     : "html";
    }
    // Text may go under any name, but a viewer would take a file with one of these endings for a damaged one.
    refuse_if(
        ending != format &&
            is_listed(ending, "png pdf xlsx xls ods odt doc docx pptx jpg jpeg gif webp avif bmp tif tiff eps ps zip"),
        fmt::format("{} would not be a {} file. The formats are html, svg, png, md, csv and prometheus; a browser "
                    "prints html to PDF, and a spreadsheet opens csv.",
                    output, ending));
    refuse_if(!chart.empty() && !is_chart(),
              fmt::format("--chart picks a chart for --format svg or png, not for {}.", format));
    refuse_if(look.width_px > 0 && !is_chart(), fmt::format("--size is for --format svg or png, not for {}.", format));
    refuse_if(!rows.empty() && format != "csv",
              fmt::format("--rows picks the rows of --format csv, not of {}.", format));
    refuse_if(table && format != "md" && format != "csv",
              fmt::format("--table is for --format md or csv, not for {}.", format));
    refuse_if(!between.empty() && lists_runs(),
              fmt::format("--between picks two slots, but this format lists every run. Name only their files{}.",
                          format == "csv" ? ", or use --rows pooled" : ""));
    refuse_if(chart == "all" ? !output.empty() : !folder.empty(),
              "--chart all makes a file for each chart in --output-dir; one chart goes to --output.");
    refuse_if(format == "png" && output == "-" && host::is_terminal(host::Stream::out),
              "a PNG cannot be shown in a terminal. Name a file with --output.");
    look.keeps_order = !order.empty();
    if (format == "png") {
        constexpr std::size_t sharp_width_px = 1640;
        look.width_px = look.width_px > 0 ? look.width_px : sharp_width_px;
        look.theme = look.theme == report::Theme::dark ? look.theme : report::Theme::light;
    }
}

CLI::Option* add_between_option(CLI::App& command, std::vector<std::string>& sides) {
    return command
        .add_option("--between", sides, "Set two slots of any boards side by side, as \"B650 PROM21\" \"X670E PROM21\"")
        ->type_name("A B")
        ->expected(2)
        ->allow_extra_args(false)
        ->check(not_blank());
}

void add_report_options(CLI::App& command, ReportOptions& options) {
    command.add_option("PATH", options.paths, "Result files, or folders to search")->required();
    command
        .add_option("--format", options.format,
                    "html, svg, png, md, csv or prometheus (default: as --output ends, else html)")
        ->transform(CLI::IsMember({"html", "svg", "png", "md", "csv", "prometheus"}, CLI::ignore_case));
    auto* rows = command
                     .add_option("--rows", options.rows,
                                 "For csv: all (the default), headlines alone, or pooled over repeated runs")
                     ->transform(CLI::IsMember({"all", "headlines", "pooled"}, CLI::ignore_case));
    command
        .add_option("--chart", options.chart,
                    "The chart for svg or png: slots (the default), a benchmark's name, uploads, path, history and "
                    "more; or all")
        ->type_name("NAME")
        ->check(not_blank());
    command.add_flag("--table", options.table, "One table of boards by slots, as md or csv")->excludes(rows);
    command
        .add_option("--benchmark", options.look.benchmark,
                    "The one in that table, or in the chart by date (default: gpu-host-latency)")
        ->type_name("BENCHMARK")
        ->check(not_blank());
    add_between_option(command, options.between);
    command
        .add_option("--output", options.output,
                    "Write here; - is stdout (default: slotbench-report.html, .svg or .png; else stdout)")
        ->type_name("FILE")
        ->check(not_blank())
        ->transform(stdout_as_dash());
    command.add_option("--output-dir", options.folder, "The folder for --chart all (default: slotbench-charts)")
        ->type_name("DIR")
        ->check(not_blank());
    add_look_options(command, options);
}

}  // namespace slotbench::cli
