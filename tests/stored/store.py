"""Store an example of each format as it is today: python -m tests.stored.store FOLDER

Run it for a new folder when a format's version changes. A folder that has been released is never written again.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import specbound
from specbound.cli import main
from tests.plausible import plausible
from tests.scripted import ScriptedServer

BRIEF = "Members can borrow up to 3 tools. Searches must answer within 800 ms. No online payments.\n"
VAGUE_BRIEF = "Build a ticket shop. Customers can buy tickets. It must be fast and handle lots of users.\n"
REQUEST = {"query": "Design a rota with P1 and P2 only", "lexicon_lock": {"allowed_terms": ["P1", "P2"]}}


def store(folder, model):
    def save(name, result):
        (folder / f"{name}.json").write_text(result.model_dump_json() + "\n", encoding="utf-8")

    run = specbound.run(BRIEF, assume=True, **model)
    save("run", run)
    save("contract", run.written.contract)
    save("written", specbound.write(REQUEST, **model))

    (folder / "brief.md").write_text(VAGUE_BRIEF, encoding="utf-8")
    (folder / "batch-input.jsonl").write_text(json.dumps({"id": "a", "text": BRIEF}) + "\n", encoding="utf-8")
    with tempfile.TemporaryDirectory() as name:
        out = Path(name)
        main(["finalize", str(folder / "brief.md"), "--model", "none", "--no-trace", "--out", name])
        save("finalized", specbound.Finalized.model_validate_json((out / "result.json").read_bytes()))
        form = (out / "answers.md").read_text(encoding="utf-8").replace("Answer: ", "Answer: under 2 s for 500 users")
        (folder / "answers.md").write_text(form, encoding="utf-8")
        main(["batch", str(folder / "batch-input.jsonl"), "--model", "none", "--no-trace", "--out", f"{name}/o.jsonl"])
        shutil.copy(out / "o.jsonl", folder / "batch-output.jsonl")

    for dataset in (Path(__file__).parents[2] / "datasets").glob("*.jsonl"):
        first_row = dataset.read_text(encoding="utf-8").splitlines()[0]
        (folder / "rows" / dataset.name).write_text(first_row + "\n", encoding="utf-8")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    (target / "rows").mkdir(parents=True)
    server = ScriptedServer()
    server.answer = plausible
    store(target, {"model": "openai/scripted", "base_url": server.url})
