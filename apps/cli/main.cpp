#include <CLI/CLI.hpp>
#include <algorithm>
#include <map>

#include "base/log.h"
#include "base/text.h"
#include "capture/pool/recovery.h"
#include "commands.h"

namespace sightline::cli {
namespace {

constexpr int kOwnFailure = 2;

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "Sightline " SIGHTLINE_VERSION);
    app_.require_subcommand(0, 1);
    app_.footer("\"sightline COMMAND --help\" lists a command's options.");

    record_ = add_launcher("record", "Capture a program from its start to its exit");
    record_->add_option("-o,--output", output_, "The capture: .sltrace, or .json for Chrome JSON")
        ->type_name("FILE");
    add_launch_options(*record_);

    run_ = add_launcher("run", "Launch a program, to capture it by hotkey or with \"sightline capture\"");
    run_->add_option("--capture-dir", capture_directory_,
                     "Where captures go (default: ~/.local/share/sightline/captures)")
        ->type_name("DIR");
    add_launch_options(*run_);

    list_ = app_.add_subcommand("list", "Show the programs that are running under Sightline");
    list_->add_flag("--json", json_, "Print JSON");

    watch_ = app_.add_subcommand("watch", "Print a running program's live metrics");
    watch_->add_option("PID", pid_, "As \"sightline list\" shows it")->required()->type_name("");
    watch_->add_flag("--json", json_, "Print one line of JSON for each frame");

    capture_ = app_.add_subcommand("capture", "Capture a running program, and print the file's path");
    capture_->add_option("PID", pid_, "As \"sightline list\" shows it")->required()->type_name("");
    capture_->add_option("-o,--output", output_, "Default: a new file in the launch's capture directory")
        ->type_name("FILE");
    for (const OptionSpec& spec : option_specs()) {
      if (spec.flag == "--mode" || spec.flag == "--duration" || spec.flag == "--frames")
        add_spec(*capture_, spec);
    }
    capture_->add_flag("--stop", stop_, "End the running capture instead of starting one");

    report_ =
        app_.add_subcommand("report", "Print a capture's frame statistics, hitches, top passes and calls");
    report_->add_option("FILE", file_, "The capture")->required()->type_name("");
    report_->add_flag("--json", json_, "Print JSON");

    export_ = app_.add_subcommand("export", "Convert a capture to Chrome JSON");
    export_->add_option("FILE", file_, "The capture")->required()->type_name("");
    export_->add_option("-o,--output", output_, "A name that ends in .json")->required()->type_name("OUT");
  }

  Result<int> execute(std::vector<std::string> words) {
    if (words.empty()) words.emplace_back("--help");
    const std::string name = words.front();
    if (!name.starts_with('-') &&
        app_.get_subcommands([&](CLI::App* c) { return c->check_name(name); }).empty()) {
      return Error{concat("There is no command \"", name, "\"; \"sightline --help\" lists them.")};
    }
    // The program's own words never pass through the parser.
    const auto separator =
        name == "record" || name == "run" ? std::find(words.begin(), words.end(), "--") : words.end();
    try {
      app_.parse(std::vector<std::string>(std::make_reverse_iterator(separator), words.rend()));
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) return app_.exit(error);
      return Error{
          concat(error.what(), "; see \"sightline ", name.starts_with('-') ? "" : name + " ", "--help\".")};
    }
    recover_captures();
    if (*record_ || *run_) return launch({separator, words.end()});
    if (*report_) return report(file_, json_);
    if (*export_) return export_to(file_, output_);
    if (*list_) return list(json_);
    if (*watch_ || *capture_) return address_target();
    return Error{"No command was given; \"sightline --help\" lists them."};
  }

 private:
  static void recover_captures() {
    const Recovery recovery = recover_abandoned_captures();
    for (const std::string& path : recovery.completed_captures) {
      log::info(concat("Completed ", path, ", whose program had died."));
    }
    for (const Error& failure : recovery.failures) log::warning(failure.message);
  }

  CLI::App* add_launcher(const std::string& name, const std::string& description) {
    return app_.add_subcommand(name, description)
        ->prefix_command()
        ->footer("The program comes last: -- PROGRAM ARGUMENTS...");
  }

  void add_spec(CLI::App& command, const OptionSpec& spec) {
    command
        .add_option_function<std::string>(
            std::string(spec.flag), [this, &spec](const std::string& text) { flags_[&spec] = text; },
            std::string(spec.help))
        ->type_name(std::string(spec.value_name))
        ->take_last();
  }

  void add_launch_options(CLI::App& command) {
    command
        .add_option("--working-dir", working_directory_, "The program's working directory (default: ours)")
        ->type_name("DIR");
    for (const OptionSpec& spec : option_specs()) {
      if (!spec.flag.empty()) add_spec(command, spec);
    }
  }

  Status apply_flags(Options& options) const {
    for (const auto& [spec, text] : flags_) {
      if (Status parsed = parse_option(*spec, spec->flag, text, options); !parsed) return parsed;
    }
    return {};
  }

  // `tail` is empty or begins with "--", which may be left out before a program.
  Result<int> launch(const std::vector<std::string>& tail) const {
    const CLI::App& command = *record_ ? *record_ : *run_;
    std::vector<std::string> words = command.remaining();
    if (!words.empty() && words.front().starts_with('-')) {
      return Error{concat(command.get_name(), " has no option ", words.front(), "; see \"sightline ",
                          command.get_name(), " --help\".")};
    }
    words.insert(words.end(), tail.begin() + (words.empty() && !tail.empty() ? 1 : 0), tail.end());
    if (words.empty()) return Error{"No program was given; end the command with -- PROGRAM ARGUMENTS."};

    LaunchProfile profile{words.front(), {words.begin() + 1, words.end()}, working_directory_};
    if (const Status read = read_option_variables(profile.options); !read) return read.error();
    if (const Status applied = apply_flags(profile.options); !applied) return applied.error();
    if (!output_.empty()) profile.options.output = output_;
    if (!capture_directory_.empty()) profile.options.capture_directory = capture_directory_;
    return *record_ ? record(std::move(profile)) : run(std::move(profile));
  }

  Result<int> address_target() const {
    const auto pid = parse_number<uint32_t>(pid_);
    if (!pid) return Error{concat("\"", pid_, "\" is not a PID; \"sightline list\" shows them.")};
    if (*watch_) return watch(*pid, json_);
    if (stop_ && (!flags_.empty() || !output_.empty())) {
      return Error{"--stop ends a capture as it was begun; leave out the other options."};
    }
    Options options;
    if (const Status applied = apply_flags(options); !applied) return applied.error();
    const auto mode = capture_->count("--mode") != 0 ? std::optional(options.mode) : std::nullopt;
    return capture(*pid, {mode, options.duration_seconds, options.frames, output_, stop_});
  }

  CLI::App app_{"Sightline, a profiler for Vulkan programs.", "sightline"};
  CLI::App* record_;
  CLI::App* run_;
  CLI::App* list_;
  CLI::App* watch_;
  CLI::App* capture_;
  CLI::App* report_;
  CLI::App* export_;

  std::map<const OptionSpec*, std::string> flags_;
  std::string output_;
  std::string capture_directory_;
  std::string working_directory_;
  std::string file_;
  std::string pid_;
  bool json_ = false;
  bool stop_ = false;
};

}  // namespace
}  // namespace sightline::cli

int main(int argc, char** argv) {
  const sightline::Result<int> status = sightline::cli::CommandLine().execute({argv + 1, argv + argc});
  if (status) return *status;
  sightline::log::error(status.error().message);
  return sightline::cli::kOwnFailure;
}
