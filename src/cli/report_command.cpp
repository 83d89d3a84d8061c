#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <memory>

#include "slotbench/analysis/selection.hpp"
#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/report_options.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/host/filter.hpp"
#include "slotbench/report/exports.hpp"

namespace slotbench::cli {
namespace {

Inputs chosen_inputs(const ReportOptions& options) {
    auto inputs = load_inputs(options.paths, options.format == "csv" ? Curves::whole : Curves::packed);
    const auto is_published = [](const auto& run) { return run.result.source == results::Source::published; };
    if (!options.look.published && std::erase_if(inputs.runs, is_published) > 0) {
        if (inputs.runs.empty()) {
            throw Error(ExitCode::bad_input, "all these results are published ones, so --no-published leaves nothing.");
        }
        inputs.is_pair = inputs.is_pair && inputs.runs.size() == 2;
    }
    analysis::rename(inputs, options.renames);
    return inputs;
}

analysis::Study chosen_study(const ReportOptions& options, const Inputs& inputs) {
    auto study = inputs.study();
    analysis::put_in_order(study, options.order);
    return options.between.empty() ? std::move(study)
                                   : analysis::study_between(study, options.between[0], options.between[1]);
}

std::string as_png(const std::string& svg) {
    if (auto png = host::filter_through("rsvg-convert", svg)) {
        return std::move(*png);
    }
    throw Error(
        ExitCode::bad_input,
        "a PNG needs the program rsvg-convert, which is not on the PATH. Install it (librsvg2-bin on Debian and "
        "Ubuntu), or use --format svg, or the Save PNG button of the HTML page.");
}

std::string boards_text(const ReportOptions& options, const analysis::Study& study) {
    const auto benchmark =
        options.look.benchmark.empty() ? std::string(analysis::main_benchmark) : options.look.benchmark;
    auto table = report::boards_table(study, benchmark, options.format == "csv");
    if (table.rows.empty()) {
        throw Error(
            ExitCode::bad_input,
            fmt::format("no GPU in these results has a figure for '{}'. Name another with --benchmark.", benchmark));
    }
    table.caption = options.look.title.empty() ? table.caption : options.look.title;
    table.warnings = report::warnings_of(study);
    std::erase_if(table.warnings, [](const auto& each) { return each.severity == results::Severity::note; });
    std::ranges::move(report::citations_of(study), std::back_inserter(table.notes));
    return options.format == "csv" ? report::csv_table(table) : report::markdown_table(table);
}

std::string rendered_report(const ReportOptions& options, const Inputs& inputs) {
    const auto& format = options.format;
    if (format == "prometheus") {
        return report::prometheus_report(inputs);
    }
    if (options.lists_runs()) {
        return report::csv_report(inputs.runs,
                                  options.rows == "headlines" ? report::CsvRows::headlines : report::CsvRows::all);
    }
    if (report::is_one_check(inputs) && !options.table && options.between.empty() &&
        (format == "html" || format == "md")) {
        return (format == "md" ? report::check_markdown : report::check_html)(inputs, options.look);
    }
    const auto study = chosen_study(options, inputs);
    if (options.is_chart()) {
        const auto svg = report::svg_charts(study, options.chart, options.look).front().svg;
        return format == "png" ? as_png(svg) : svg;
    }
    return options.table     ? boards_text(options, study)
           : format == "csv" ? report::pooled_csv_report(study)
           : format == "md"  ? report::markdown_report(study, options.look)
                             : report::html_report(inputs, study, options.look);
}

void check_report_file(const host::Path& path) {
    host::check_writable(path);
    if (holds_result(path)) {
        throw Error(ExitCode::bad_input, fmt::format("the report would replace the result {}. Choose another --output.",
                                                     host::path_text(path)));
    }
}

void save_report(const host::Path& path, std::string_view bytes) {
    host::replace_file(path, bytes);
    if (!host::is_stream(path)) {
        print_saved(path);
    }
}

void save_charts(const ReportOptions& options) {
    const auto inputs = chosen_inputs(options);
    const auto folder = host::path_from(options.folder.empty() ? "slotbench-charts" : options.folder);
    std::map<host::Path, std::string> files;
    for (const auto& [name, svg] : report::svg_charts(chosen_study(options, inputs), options.chart, options.look)) {
        files.emplace(folder / (file_name_from(name) + "." + options.format),
                      options.format == "png" ? as_png(svg) : svg);
    }
    std::error_code ignored;  // check_writable names the cause
    std::filesystem::create_directories(folder, ignored);
    for (const auto& [path, bytes] : files) {
        check_report_file(path);
        save_report(path, bytes);
    }
}

ExitCode write_report(ReportOptions options) {
    options.settle();
    const bool is_text = !options.is_chart() && options.format != "html";
    if (options.chart == "all") {
        save_charts(options);
    } else if (options.output == "-" || (options.output.empty() && is_text)) {
        print(rendered_report(options, chosen_inputs(options)));
    } else {
        const auto output =
            host::path_from(options.output.empty() ? "slotbench-report." + options.format : options.output);
        check_report_file(output);
        save_report(output, rendered_report(options, chosen_inputs(options)));
    }
    return ExitCode::done;
}

}  // namespace

void add_report_command(CLI::App& app, Action& action) {
    const auto options = std::make_shared<ReportOptions>();
    auto* command =
        app.add_subcommand("report", "Make a page, a chart, a forum post or a spreadsheet of saved results");
    add_report_options(*command, *options);
    command->callback([options, &action] { action = [options] { return write_report(*options); }; });
}

}  // namespace slotbench::cli
