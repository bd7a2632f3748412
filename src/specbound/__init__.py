"""Turn a rough request into validated requirements and a document that passes its contract."""

import os

# DSPy and MLflow would each call home by default. They read these when they are first imported or used.
os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "true")
os.environ.setdefault("MLFLOW_DISABLE_TELEMETRY", "true")
os.environ.setdefault("MLFLOW_MODEL_CATALOG_URI", "")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
