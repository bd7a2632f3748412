"""The folders of Spec Kit, Kiro and OpenSpec: reading them as requests, and writing them."""
