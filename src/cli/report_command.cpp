#include <fmt/format.h>

#include <memory>

#include "slotbench/base/text.hpp"
#include "slotbench/cli/commands.hpp"
#include "slotbench/cli/console.hpp"
#include "slotbench/cli/result_input.hpp"
#include "slotbench/cli/result_output.hpp"
#include "slotbench/report/exports.hpp"
#include "slotbench/report/formats.hpp"

namespace slotbench::cli {
namespace {

/// An empty text was not given.
struct ReportRequest {
    std::vector<std::string> paths;
    std::string format;
    std::string chart;
    std::string rows;
    std::string output;
};

std::string report_format(const ReportRequest& request) {
    const auto extension = to_lower(host::path_text(host::path_from(request.output).extension()));
    const bool names_format = extension == ".html" || extension == ".svg" || extension == ".md" || extension == ".csv";
    auto format = !request.format.empty()                  ? request.format
                  : extension == ".prom"                   ? "prometheus"
                  : !request.rows.empty() && !names_format ? "csv"
                  : names_format                           ? extension.substr(1)
                  : request.chart.empty()                  ? "html"
                                                           : "svg";
    if (!request.chart.empty() && format != "svg") {
        throw Error(ExitCode::bad_input, fmt::format("--chart picks one chart for --format svg, not for {}.", format));
    }
    if (!request.rows.empty() && format != "csv") {
        throw Error(ExitCode::bad_input, fmt::format("--rows picks the rows of --format csv, not of {}.", format));
    }
    return format;
}

std::string rendered_report(const ReportRequest& request, const std::string& format, const Inputs& inputs) {
    if (format == "prometheus") {
        return report::prometheus_report(inputs.runs, {});
    }
    if (format == "csv") {
        const auto rows = request.rows == "headlines" ? report::CsvRows::headlines : report::CsvRows::all;
        return request.rows == "pooled" ? report::pooled_csv_report(inputs.study())
                                        : report::csv_report(inputs.runs, rows);
    }
    const auto study = inputs.study();
    if (format == "svg") {
        return report::svg_report(study, request.chart.empty() ? std::nullopt : std::optional(request.chart));
    }
    return format == "md" ? report::markdown_report(study) : report::html_report(inputs.runs, study);
}

ExitCode write_report(const ReportRequest& request) {
    const auto format = report_format(request);
    const bool is_text = format == "md" || format == "csv" || format == "prometheus";
    if (request.output == "-" || (request.output.empty() && is_text)) {
        print(rendered_report(request, format, load_inputs(request.paths)));
        return ExitCode::done;
    }
    const auto output = host::path_from(request.output.empty() ? "slotbench-report." + format : request.output);
    host::check_writable(output);
    if (holds_result(output)) {
        throw Error(ExitCode::bad_input,
                    fmt::format("the report would replace the result {}. Choose another --output.", request.output));
    }
    const auto inputs = load_inputs(request.paths);
    host::replace_file(output, rendered_report(request, format, inputs));
    if (!host::is_stream(output)) {
        print("Saved " + printable(host::path_text(std::filesystem::absolute(output).lexically_normal())) + "\n");
    }
    return ExitCode::done;
}

}  // namespace

void add_report_command(CLI::App& app, Action& action) {
    const auto request = std::make_shared<ReportRequest>();
    auto* command =
        app.add_subcommand("report", "Make a page, a chart, a forum post or a spreadsheet of saved results");
    command->add_option("PATH", request->paths, "Result files, or folders to search")->required();
    command->add_option("--format", request->format, "Default: as the name of --output ends, else html")
        ->transform(CLI::IsMember({"html", "svg", "md", "csv", "prometheus"}, CLI::ignore_case));
    command
        ->add_option("--rows", request->rows,
                     "For csv: headlines and curves (the default), headlines alone, or their means over repeated runs")
        ->transform(CLI::IsMember({"all", "headlines", "pooled"}, CLI::ignore_case));
    command
        ->add_option("--chart", request->chart,
                     "The chart for svg: slots (the default), standing, probes, path, a benchmark's name, or "
                     "cpu-time-upload, -download or -net")
        ->type_name("NAME")
        ->check(not_blank());
    command
        ->add_option(
            "--output", request->output,
            "Write here; - is stdout (default: slotbench-report.html or .svg; stdout for md, csv and prometheus)")
        ->type_name("FILE")
        ->check(not_blank())
        ->transform(stdout_as_dash());
    command->callback([request, &action] { action = [request] { return write_report(*request); }; });
}

}  // namespace slotbench::cli
