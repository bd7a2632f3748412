"""The revision of each model that Specbound was built and measured on, and the SHA-256 of the files that it uses."""

PINS: dict[str, tuple[str, dict[str, str]]] = {
    "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli": (
        "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
        {
            "model.safetensors": "06d6fd89edd4f97816831626daafbdb0b029cf63bae8edc0bccab1d64e2e7707",
            "tokenizer.json": "05402ffae6dd382a8491b1d29bfc139bec5d332662e86a026f433ce54c25c202",
        },
    ),
    "Xenova/all-MiniLM-L6-v2": (
        "751bff37182d3f1213fa05d7196b954e230abad9",
        {
            "onnx/model_quantized.onnx": "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        },
    ),
    "ibm-granite/granite-3.3-2b-instruct": (
        "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
        {
            "model-00001-of-00002.safetensors": "12880d33c0ad4726af5cf8c07406905f9b496253c58ee46f52be8bde8ccf2254",
            "model-00002-of-00002.safetensors": "a8757c5bf7627933e7fddbd9bab0533491b4dc0962820e0617f356ca1a379ffa",
            "config.json": "9202d328d8368958aab7dad89a8e6aa35c250b3a2eedd2d8850ee0bcceca65f6",
            "tokenizer.json": "91168e938f05796aa6dcca7e485e4b30ab52785320c7a6391ecef86e6c84681e",
            "tokenizer_config.json": "f65a6a5a911424c85f157c40cfbdf06e025814c755480ba2e998d7fba1178664",
        },
    ),
}
