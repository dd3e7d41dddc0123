"""Entries by their codes, from a server of the test's own on this machine. MOLVOLT names the binary."""

import gzip
import http.server
import json
import threading
import unittest

from commands_test import VILLIN, Runner


class Mirror(http.server.HTTPServer):
    """It serves `files`. For a name in `cut` it sends half of one, with or without the whole one's length."""

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Answer)
        self.files, self.cut, self.asked = files, {}, []
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.environment = {
            "MOLVOLT_PDB_SERVER": self.address,
            "MOLVOLT_ALPHAFOLD_SERVER": self.address,
            "no_proxy": "127.0.0.1",
        }
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def stop(self):
        self.shutdown()
        self.server_close()


class Answer(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        if (body := self.server.files.get(self.path)) is None:
            return self.send_error(503 if "5BSY" in self.path else 404)
        self.send_response(200)
        if self.server.cut.get(self.path, True):
            self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[: body.rindex(b"\n", 0, len(body) // 2) + 1] if self.path in self.server.cut else body)

    def log_message(self, *_):
        pass


class Fetching(Runner):
    PDB, MODEL = "/download/1VII.cif.gz", "/files/AF-P02640-F1-model_v6.cif"

    def setUp(self):
        super().setUp()
        self.run_molvolt("compare", *VILLIN, "--off", "resid 1", "--spacing", 9, "-o", "made.cif")
        text = (self.folder / "made.cif").read_bytes().rstrip(b"#\n") + b"\n#\n"
        models = [
            {"cifUrl": f"https://elsewhere.invalid/files/AF-P02640{isoform}-F1-model_v6.cif"} for isoform in ("-2", "")
        ]
        self.mirror = Mirror(
            {self.PDB: gzip.compress(text), self.MODEL: text, "/api/prediction/P02640": json.dumps(models).encode()}
        )
        self.addCleanup(self.mirror.stop)
        self.cache = self.folder / "cache"
        self.environment = self.mirror.environment | {"XDG_CACHE_HOME": str(self.cache)}

    def cached(self):
        return [path.name for path in self.cache.rglob("*") if path.is_file()]

    def refusal(self, code):
        return self.run_molvolt("info", code, status=1, env=self.environment).stderr

    def test_an_entry_is_fetched_once_and_then_opens_offline(self):
        for code in ("pdb:1vii", "PDB:pdb_00001VII", "af:p02640"):
            self.assertEqual(self.json_of("info", code, env=self.environment)["atoms"], 582)
        self.assertEqual(self.mirror.asked, [self.PDB, "/api/prediction/P02640", self.MODEL])
        self.mirror.stop()
        self.run_molvolt(
            "render", "pdb:1vii", "--show", "atoms", "--add", "af:P02640", "-o", "a.molvolt", env=self.environment
        )
        self.assertNotIn(str(self.cache), (self.folder / "a.molvolt").read_text())
        self.assertEqual(len(self.json_of("select", "a.molvolt", env=self.environment)["atoms"]), 582)

    def test_a_flag_names_the_server(self):
        elsewhere = self.environment | {"MOLVOLT_PDB_SERVER": self.mirror.address + "/nothing"}
        self.run_molvolt("select", "pdb:1vii", "--pdb-server", self.mirror.address + "/", env=elsewhere)
        self.assertEqual(self.mirror.asked, [self.PDB])
        self.assertIn(
            "must start with http",
            self.run_molvolt("select", "pdb:1vii", "--pdb-server", "here", status=2, env=elsewhere).stderr,
        )

    def test_each_failure_has_its_message_and_leaves_no_file(self):
        self.assertIn("pdb:9zzz: the Protein Data Bank has no such entry", self.refusal("pdb:9zzz"))
        self.assertIn("AlphaFold DB has no such entry", self.refusal("af:Q00000"))
        self.assertIn("HTTP status 503", self.refusal("pdb:5bsy"))
        asked = len(self.mirror.asked)
        for code in ("pdb:", "pdb:../../x", "pdb:1vii?x", "af:P0"):
            self.assertIn("this is no code of", self.refusal(code))
        self.assertEqual(len(self.mirror.asked), asked)
        for states_length in (True, False):
            self.mirror.cut = dict.fromkeys((self.PDB, self.MODEL), states_length)
            for code in ("pdb:1vii", "af:P02640"):
                self.assertIn("cut off", self.refusal(code))
        self.mirror.cut = {}
        self.mirror.files[self.PDB] = b"<html>Please log in</html>"
        self.assertIn("is no structure", self.refusal("pdb:1vii"))
        self.mirror.stop()
        self.assertIn("may be offline", self.refusal("pdb:1vii"))
        self.assertEqual(self.cached(), [])


if __name__ == "__main__":
    unittest.main()
