"""Finalize a table of requests on Spark, with the MLflow model of a compile.

python examples/spark_finalize.py MODEL_FOLDER MODEL_NAME [BASE_URL]
"""

import ast
import sys

import mlflow.pyfunc
from pyspark.sql import SparkSession, functions

folder, model, *base_url = sys.argv[1:]
spark = SparkSession.builder.master("local[2]").config("spark.ui.enabled", "false").getOrCreate()
requests = spark.createDataFrame(
    [(1, "Members can borrow a tool. No online payments."), (2, ""), (3, "Search must answer within 200 ms.")],
    "id int, text string",
)
# MLflow cannot make a null struct, so one bad row would fail the job. This gives the result and the error as text.
config = {"model": model, "base_url": "".join(base_url), "job": "finalize"}
finalize = mlflow.pyfunc.spark_udf(spark, folder, result_type="array<string>", model_config=config)


@functions.udf("result struct<status string, requirements struct<title string, non_goals array<string>>>, error string")
def columns(answer):
    """The type above names the parts of the result that the table keeps."""
    result, error = answer
    return (ast.literal_eval(result), None) if result.startswith("{") else (None, error)


table = requests.withColumn("answer", columns(finalize(functions.struct("text")))).select("id", "answer.*")
print(*table.toJSON().collect(), sep="\n")
