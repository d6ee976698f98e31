"""`shrink` stays with the defect that it started from."""

import re
import tomllib

from support import ProgramTest, roundtrips


class Shrink(ProgramTest):
    fake_backends = ("opencl", "openmp")

    def shrunk_size(self, faults, **env):
        output = self.vclcheck("shrink", self.write("t.toml", roundtrips([9])), "--backend", "opencl", FAKE_FAULTS=faults, **env)
        folder = re.search("reproducer: (.*)", output)[1]
        return tomllib.loads((self.folder / folder / "case.toml").read_text())["case"][0]["n"]

    def test_it_keeps_the_kind_of_failure(self):
        for first, other in [("crash", "abort"), ("crash", "exit"), ("error", "other-error"), ("wrong", "nan"), ("overrun", "wrong")]:
            with self.subTest(f"{first}, {other}"):
                self.assertEqual(self.shrunk_size(f"9={first},4={first},2={other}"), 4)

    def test_it_avoids_what_fails_on_the_host_too_unless_the_original_does(self):
        self.assertEqual(self.shrunk_size("9=wrong-on-opencl,4=wrong-on-opencl,2=wrong"), 4)
        self.assertEqual(self.shrunk_size("9=wrong,4=wrong,2=wrong"), 2)
