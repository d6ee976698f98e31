"""Files that vclcheck 0.1.0 saved keep their meaning."""

import gzip
import json
from pathlib import Path

from support import BUILD, ProgramTest

SAVED = Path(__file__).parent / "released/suite"


class Released(ProgramTest):
    fake_backends = ()

    def test_ids_input_hashes_and_statuses_are_unchanged(self):
        results = self.results(SAVED / "every-operation.toml", "--backend", "openmp", "--known-issues", SAVED / "known-issues.toml", code=1)
        saved = json.loads((SAVED / "results.json").read_text())["results"]
        # The one correction: products that vanish in the type could not fail, and are no pass.
        vacuous = [old for new, old in zip(results, saved) if new["status"] == "inconclusive"]
        self.assertEqual([("uniform_scale1e20_near-underflow" in old["case"], old["status"]) for old in vacuous], [(True, "pass")] * 3)
        for old in vacuous:
            old["status"] = "inconclusive"
        self.assertEqual([(r["case"], r["status"]) for r in results], [(r["case"], r["status"]) for r in saved])
        ran = [(new["input_hash"], old["input_hash"]) for new, old in zip(results, saved) if old["status"] != "skip"]
        self.assertEqual([new for new, _ in ran], [old for _, old in ran])
        self.assertIn("REGRESSED: 3 changes", self.vclcheck("compare", SAVED / "results.json", "results.json", code=1))

    def test_a_saved_request_replays(self):
        (self.folder / "request.bin").write_bytes(gzip.decompress((SAVED / "request.bin.gz").read_bytes()))
        worker = BUILD / "libexec/vclcheck/vclcheck-worker-openmp"
        self.assertIn("ran to the end", self.call(worker, "replay", "openmp-cpu", "request.bin"))
