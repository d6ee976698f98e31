#include "harness/cli/declarations.hpp"

#include "harness/cli/command.hpp"

namespace vclcheck {
namespace {

constexpr const char* kAbout = R"(Examples:
  vclcheck devices                    what can be checked on this machine
  vclcheck run --label smoke          a quick check of every device
  vclcheck run --html report.html     all shipped cases, with a page to share
  vclcheck soak --duration 300        five minutes of full load on each GPU
  vclcheck COMMAND --help             a command's options and examples

Words:
  case     one operation with its inputs, from a .toml file
  backend  the way to a device: opencl, cuda, or openmp for the processor
  xfail    wrong, but a recorded defect, so it does not fail the run
  ratio    the error in units of one rounding; it passes up to a derived limit

Exit codes:
  0        what was asked for was checked, and is right
  1        a result is wrong, a driver or card is unusable, or something named is missing
  2        bad usage, or a bad file
  77       nothing is wrong, but no case passed
  130      stopped by Ctrl-C; what was done so far is reported)";

constexpr const char* kCheckingCodes =
    "0 right, 1 a failure or an unusable driver or card, 2 bad usage or file, 77 no case passed";
constexpr const char* kShrinkingCodes =
    "0 done, 1 a device is unusable or missing, 2 bad usage or file, 77 no case fails";

/// Adds commands to `parent`. The one that the command line names ends up in `chosen`.
struct Commands {
  CLI::App& parent;
  Action& chosen;

  /// `declare` binds the command's options to their members.
  template <typename Options, typename Declare>
  void add(const char* name, ExitCode (*act)(const Options&), const char* help,
           Declare declare) const {
    const auto options = std::make_shared<Options>();
    Command command(*parent.add_subcommand(name, help)->callback([&action = chosen, act, options] {
      action = [act, options] { return act(*options); };
    }));
    declare(command, *options);
  }
};

void declare_commands(const Commands& commands) {
  commands.add("devices", list_devices, "List the devices, and why a backend or library has none",
               [](Command& c, DevicesOptions& o) {
                 c.targets(o.targets).json(o.reports);
                 c.examples({"devices", "devices --library all --require gpu"},
                            "0 all is usable, 1 something is unusable or missing, 2 bad usage, "
                            "77 no device");
               });
  commands.add("ops", list_operations, "List the operations and generators with their parameters",
               [](Command& c, OpsOptions& o) {
                 c.names("NAME", o.names, "Only these operations or generators");
                 c.examples({"ops gemm", "ops uniform"});
                 c.flag("--markdown", o.markdown, "As the manual's tables");
               });
  commands.add("list", list_cases, "Check case files and print their cases' ids; needs no device",
               [](Command& c, ListOptions& o) {
                 c.cases(o.cases).examples({"list mine.toml", "list --label smoke"});
                 c.flag("--fingerprints", o.fingerprints, "").hidden("--fingerprints");
               });
  commands.add("run", run_cases, "Run cases on devices", [](Command& c, RunOptions& o) {
    c.cases(o.cases).plan(o.plan).out(o.out).reports(o.reports).measurements(o.measurements);
    c.examples({"run --label smoke", "run --backend opencl --require gpu --html report.html",
                "run mine.toml --library all", "run --filter '*gemm*' --repeat 100"},
               kCheckingCodes);
    c.flag("--same-bits", o.same_bits,
           "With --repeat: demand the same bits even if the order of summation may vary");
    c.details(o.details).workers(o.plan.workers);
    c.flag("--one-test", o.is_one_test, "").hidden("--one-test");
    c.flag("--fail-fast", o.fail_fast, "Stop at the first failure");
    c.number("--max-failures", o.max_failures, 1, 1'000'000, "Stop after so many failures");
    c.baseline(o.reports);
    c.number("--max-reproducers", o.max_reproducers, 0, 1'000'000,
             "How many failures get a folder with all that it takes to repeat them");
  });
  commands.add(
      "init", init_library, "Write a first library file from a kernel's signature",
      [](Command& c, InitOptions& o) {
        c.required("SOURCE", o.source, "The .cl or .cu file; the library file goes beside it");
        c.option("--entry", o.entry, "NAME", "The kernel, if the file has several");
        c.option("--op", o.op, "OP", "The operation, *.op.toml file or formula that it computes");
        c.examples({"init product.cl --op gemm", "init kernels.cu --entry softmax"});
      });
  commands.add("try", try_files, "Show how many digits float and double get right for your matrix",
               [](Command& c, TryOptions& o) {
                 c.file_case(o.given, "inverse A, solve A B, gemm A B or gemv A X");
                 c.targets(o.targets).reports(o.reports);
                 c.examples({"try inverse K.npy", "try solve A.mtx b.csv"}, kCheckingCodes);
               });
  commands.add("judge", judge_result, "Check a result that was computed elsewhere",
               [](Command& c, JudgeOptions& o) {
                 c.file_case(
                     o.given,
                     "An operation that `vclcheck ops` lists, a *.op.toml file, or a formula");
                 c.required("--result", o.result, "The file with the result");
                 c.option("--type", o.type, "T",
                          "The type that it was computed in (default: that of the files)");
                 c.examples({"judge gemm a.npy b.npy --result c.npy"}, kCheckingCodes);
                 c.reports(o.reports);
               });
  commands.add("shrink", shrink_case,
               "Reduce the first failing case to the smallest one that still fails",
               [](Command& c, ShrinkOptions& o) {
                 c.cases(o.cases).targets(o.plan.targets).seed(o.plan.seed);
                 c.repeat(o.plan.repeat).out(o.out);
                 c.examples({"shrink mine.toml --device 'opencl-*'"}, kShrinkingCodes);
               });
  commands.add("explain", explain_failure,
               "Find the kernel behind a failure and who is to blame, and write a bug report",
               [](Command& c, ExplainOptions& o) {
                 c.cases(o.cases).plan(o.plan).out(o.out).json(o.reports);
                 c.option("--witness", o.witnesses, "GLOB",
                          "Compare with these devices only; may be repeated");
                 c.examples({"explain vclcheck-out/run-*/01-*"}, kShrinkingCodes);
               });
  commands.add(
      "hunt", hunt_defects, "Run random cases, and write a small case file for each new failure",
      [](Command& c, HuntOptions& o) {
        c.option("--op", o.ops, "OP",
                 "Only this operation, *.op.toml file or formula; may be repeated");
        c.seconds("--duration", o.seconds, "How long to draw cases");
        c.number("--cases", o.most_cases, 1, 10'000'000,
                 "The most cases for each device and library");
        c.flag("--keep-all", o.keeps_all, "Write every failure as it is, without shrinking");
        c.option("--witness", o.witnesses, "GLOB",
                 "Ask only these devices for a second opinion; may be repeated");
        c.plan(o.plan).out(o.out).reports(o.reports);
        c.examples({"hunt --duration 600", "hunt --op gemm --library clblast --seed 7"},
                   kCheckingCodes);
      });
  commands.add(
      "soak", soak_devices, "Put devices under full load, and check every bit of every result",
      [](Command& c, SoakOptions& o) {
        c.seconds("--duration", o.seconds, "How long the load lasts");
        c.option("--memory", o.memory, "SIZE",
                 "How much of each device's free memory, such as 90% or 256MiB (default 90% "
                 "on a card, 50% on an integrated GPU, 256MiB on a CPU)");
        c.targets(o.targets, "the fastest on each device")
            .seed(o.seed)
            .out(o.out)
            .reports(o.reports);
        c.examples({"soak --duration 300 --backend cuda --html soak.html",
                    "soak --memory 50% --require gpu"},
                   kCheckingCodes);
      });
  commands.add("bench", bench_cases, "Time the cases that pass", [](Command& c, BenchOptions& o) {
    c.cases(o.cases).targets(o.plan.targets).seed(o.plan.seed).known_issues(o.plan.known_issues);
    c.out(o.out).json(o.reports).html(o.reports);
    c.number("--runs", o.timed_runs, 1, 100'000, "Timed runs of each case");
    c.examples({"bench mine.toml --library all --runs 50"}, kCheckingCodes);
  });
  commands.add("report", merge_reports, "Merge result files", [](Command& c, ReportOptions& o) {
    c.required("FILE", o.files, "Result files, or folders of them").reports(o.reports);
    c.option("--known-issues", o.known_issues, "FILE",
             "Apply these known issues, or with `shipped` the shipped ones; may be repeated");
    c.baseline(o.reports).details(o.details);
    c.examples({"report node1.json node2.json --html fleet.html"}, kCheckingCodes);
  });
  commands.add("compare", compare_runs, "Show what changed between two runs",
               [](Command& c, ReportOptions& o) {
                 c.required("OLD_NEW", o.files, "The old and the new results: files or folders", 2);
                 c.examples({"compare old-driver.json new-driver.json"},
                            "0 no regression, 1 a regression, 2 bad usage or file");
                 c.json(o.reports).html(o.reports);
               });
}

void declare_ctest_commands(const Commands& commands) {
  commands.add("init", ctest_init, "Make ctest work in the current folder",
               [](Command& c, CtestInitOptions& o) { c.paths(o.paths).out(o.out); });
  commands.add(
      "discover", ctest_discover, "Print the tests as CMake code; called when ctest starts",
      [](Command& c, CtestDiscoverOptions& o) {
        c.paths(o.paths).plan(o.plan).out(o.out).measurements(o.measurements);
        c.workers(o.plan.workers);
        c.option("--libraries", o.further_libraries, "L,...", "Add the tests of these libraries")
            .with_commas("--libraries");
        c.option("--machines", o.further_machines, "WHERE,...", "As --on")
            .with_commas("--machines");
        c.flag("--large", o.large, "Include the cases labelled large");
        c.option("--prefix", o.prefix, "TEXT", "Starts every test's name");
      });
  commands.add("say", ctest_say, "The body of a test that fails or is skipped",
               [](Command& c, CtestSayOptions& o) {
                 c.required("MESSAGE", o.message, "Why").out(o.out);
                 c.option("--remarks", o.remarks, "JSON",
                          "For the summary; the test fails if they hold a problem");
               });
  commands.add(
      "keep", ctest_keep, "Hold the workers between tests; started by the first test",
      [](Command& c, CtestKeepOptions& o) { c.required("PID", o.ctest, "The process of ctest"); });
  commands.add("close", ctest_close, "The body of the last test, which fails unless a case passed",
               [](Command& c, CtestEndOptions& o) {
                 c.out(o.out).flag("--require-gpu", o.requires_gpu, "Also fail unless a GPU ran");
                 c.flag("--each-machine", o.asks_each_machine, "Ask that of each machine");
               });
  commands.add("summary", ctest_summary, "Print the tables; called when ctest ends",
               [](Command& c, CtestEndOptions& o) { c.out(o.out); });
}

}  // namespace

void declare_command_line(CLI::App& app, Action& chosen) {
  app.set_version_flag("--version", "vclcheck " VCLCHECK_VERSION);
  app.require_subcommand(0, 1);
  declare_commands({app, chosen});
  declare_ctest_commands(
      {*app.add_subcommand("ctest", "Work with CTest")->require_subcommand(1), chosen});
  // Commands that are added later would inherit it.
  app.footer(kAbout);
}

}  // namespace vclcheck
