"""What a newcomer sees: help, suggestions, the man page, completion and the closing table."""

import json
import re
import shlex

from support import BUILD, ProgramTest, roundtrips


class Help(ProgramTest):
    def commands(self):
        return re.findall(r"(?m)^  (\w+)  ", self.vclcheck("--help").split("Subcommands:")[1].split("Examples:")[0])

    def test_every_command_has_examples_whose_options_exist(self):
        self.assertRegex(self.vclcheck("--help"), r"(?s)Examples:.*xfail.*Exit codes:.*77")
        for command in set(self.commands()) - {"ctest"}:
            options, examples = self.vclcheck(command, "--help").split("Examples:")
            for example in re.findall(r"(?m)^  vclcheck (.*)", examples):
                words = shlex.split(example)
                self.assertEqual(words[0], command)
                self.assertEqual([word for word in words if word.startswith("--") and word + " " not in options], [])

    def test_mistyped_words_get_suggestions(self):
        self.write("t.toml", 'labels = ["smoke"]\n' + roundtrips([1]))
        for line, meant in (("rnu", "run"), ("saok --duration 1", "soak"), ("ctest innit", "init"), ("run --lable x", "--label"),
                            ("list t.toml --label smok", "smoke"), ("ops gemmm", "gemm")):
            self.assertIn(f"did you mean '{meant}'?", self.vclcheck(*line.split(), code=2))

    def test_ops_shows_one_operation_or_generator(self):
        self.assertRegex(self.vclcheck("ops", "gemm"), r"(?s)^gemm: .*bound: .*trans_a.*layout")
        self.assertNotIn("gemv", self.vclcheck("ops", "gemm"))
        self.assertRegex(self.vclcheck("ops", "spd"), r"(?s)^spd: .*cond")

    def test_the_man_page_has_every_command(self):
        page = self.call("groff", "-man", "-Tascii", "-P-cbou", "-ww", BUILD / "share/man/man1/vclcheck.1")
        self.assertNotIn("warning", page)
        for word in [*(f"vclcheck {command}" for command in self.commands()), "--same-bits", "Exit codes"]:
            self.assertIn(word, page)

    def test_bash_completes_commands_options_and_values(self):
        script = 'source "$1"; shift; COMP_WORDS=(vclcheck "$@") COMP_CWORD=$#; _vclcheck; echo "${COMPREPLY[*]}"'
        for words, offered in ((["so"], "soak"), (["soak", "--me"], "--memory"), (["run", "--backend", "open"], "opencl openmp"),
                               (["ops", "gem"], "gemm gemv"), (["ctest", "in"], "init"), (["run", "--one"], ""), (["print"], "")):
            self.assertEqual(self.call("bash", "-c", script, "-", BUILD / "share/bash-completion/completions/vclcheck", *words), offered + "\n")

    def test_the_closing_table_is_short_when_all_is_well(self):
        self.run_sizes(range(1, 21))
        for number, result in enumerate(self.report["results"]):
            result["op"] = f"op{number}"

        def closing(*arguments, **options):
            return self.vclcheck("report", self.write("r.json", json.dumps(self.report)), *arguments, **options)

        self.report["results"][0]["status"] = "xfail"
        self.assertRegex(closing(), r"(?s)\n  all 20 +19 +1 .*--details.*xfail: wrong, but a recorded defect")
        self.assertLess(closing().count("\n"), 15)
        self.assertIn("op7", closing("--details"))
        self.report["results"][1]["status"] = "fail"
        self.assertIn("op7", closing(code=1))
