"""The record of jobs in MLflow. MLflow takes seconds to import, so it loads only when a store is opened."""
