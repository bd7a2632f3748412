"""Runs the MLflow model of a compile under `mlflow models serve` or on Spark, against a scripted server.

python -m benchmarks.production_engines serve|spark
"""

import argparse
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import requests

import specbound
from specbound.tracking.store import open_store
from tests.plausible import plausible
from tests.scripted import ScriptedServer

TEXTS = ["Members can borrow a tool. No online payments.", "", "Search must answer within 200 ms."]


def serve(folder, server):
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = ["mlflow", "models", "serve", "-m", folder, "--env-manager", "local", "--port", str(port)]
    environment = os.environ | {"SERVING_MODEL_CONFIG": json.dumps(server.model)}
    with subprocess.Popen(command, env=environment, start_new_session=True) as process:
        try:
            while process.poll() is None:
                with suppress(requests.ConnectionError):
                    rows = {"dataframe_records": [{"text": text} for text in TEXTS]}
                    return requests.post(f"http://127.0.0.1:{port}/invocations", json=rows).json()["predictions"]
                time.sleep(1)
        finally:
            os.killpg(process.pid, signal.SIGTERM)
    raise SystemExit("The server did not start.")


def spark(folder, server):
    example = Path(__file__).parents[1] / "examples" / "spark_finalize.py"
    command = [sys.executable, example, folder, *server.model.values()]
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1", "PYSPARK_PYTHON": sys.executable}
    printed = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout
    return [json.loads(line) for line in printed.splitlines() if line.startswith("{")]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=["serve", "spark"])
    engine = {"serve": serve, "spark": spark}[parser.parse_args().engine]
    server = ScriptedServer()
    server.answer = plausible
    with TemporaryDirectory() as folder:
        os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{folder}/mlflow.db"
        os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        compiled = specbound.compile(optimizer="fewshot", stage="criteria", max_calls=40, **server.model)
        with open_store() as client:
            model = client.download_artifacts(compiled.report.run_id, "model", folder)
        rows = engine(model, server)
    outcomes = [row.get("error") or row["result"]["status"] for row in rows]
    print(*outcomes, sep="\n")
    assert outcomes[::2] == ["ok", "ok"] and "empty" in outcomes[1], "only the empty row should fail"


if __name__ == "__main__":
    main()
