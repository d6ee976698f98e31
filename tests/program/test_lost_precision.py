"""The shipped cases against a wrapper around the real workers that loses precision."""

import re

from support import BUILD, ProgramTest

# Results that a factor cannot change: counts, indices and orders; no value at all; only zeros,
# infinities and NaN.
NO_FLOAT_RESULT = r"op=(equal|compare)\b|kind-argmax|to-[iu]\d|\.[mn]0\b|no_keep"
ONLY_ZEROS = r"normalize/(constant|zero)/|normalize/sizes/f\d\d\.n1\.x|n1\.kind-exclusive|zero-times-special|first-tries/.*constant_value0|\.n1\..*log_softmax"
ZERO_BY_CHOICE = r"choices/.*(\.alpha0\.(?!7|beta[-1]|beta0\.7)|kind-min.*(zero_rows|permutation))"
NOT_FINITE_BY_CHOICE = r"special/(sum/|scan/.*\.n2\.|.*functions/.*(\.n3\..*x-special|divide.*y-special))"
# The wrapper cannot tell a result that equals the input in its place.
UNCHANGED = r"n1\.method-cholesky\.a-identity"


class LostPrecision(ProgramTest):
    fake_backends = ()
    maxDiff = None

    def run_lossy(self, mode, *arguments, **options):
        (self.folder / "lossy").mkdir()
        (self.folder / "lossy/vclcheck-worker-openmp").symlink_to(BUILD / "tests/lossy_worker")
        # A failure that is expected is not run again in a fresh worker, which saves minutes.
        self.write("all-fail", '[[issue]]\ncase="*"\nstatus="fail"\nmay_pass=true\nreason="on purpose"')
        return self.results(*arguments, "--backend", "openmp", "--known-issues", "all-fail", LOSSY_MODE=mode, OMP_NUM_THREADS="1",
                            VCLCHECK_WORKER_DIR=str(self.folder / "lossy"), LOSSY_WORKER_DIR=str(BUILD / "libexec/vclcheck"), **options)

    def test_results_times_1_001_turn_every_floating_point_case_red(self):
        results = [r for r in self.run_lossy("scale") if r["type"][0] in "fc" and not r["case"].startswith("defects/")]
        survivors = [r["case"] for r in results if r["status"] not in ("xfail", "skip")
                     and not re.search(NO_FLOAT_RESULT, f"op={r['op']} {r['case']}") and not re.search(f"{ONLY_ZEROS}|{ZERO_BY_CHOICE}|{NOT_FINITE_BY_CHOICE}|{UNCHANGED}", r["case"])]
        # Some formulas get inputs so hard that no method keeps three digits, nor does a result that is denormal. Their results say so.
        # The digits are rounded, so 3.0 may stand for 2.96.
        hard = {r["case"] for r in results if re.search("^formulas/|equal-rows|near-denormal", r["case"]) and r["status"] == "pass" and r["digits"] <= 3}
        self.assertEqual(set(survivors) - hard, set())
        self.assertLess(len([case for case in hard & set(survivors) if "equal-rows" not in case]), 20)
        self.assertGreater(len(results), 3000)

    def test_inputs_that_lost_13_bits_turn_products_of_every_length_red(self):
        results = self.run_lossy("coarse", "--filter", "*precision*", code=77)
        self.assertEqual([r["case"] for r in results if r["status"] != "xfail"], [])
        self.assertEqual({r["op"] for r in results}, {"dot", "gemm", "gemv", "spmv"})
