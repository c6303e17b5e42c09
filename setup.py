"""Packaging. The metadata is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    packages=find_packages(include=["rdi_tf", "rdi_tf.*"]),
    # rdi_tf/evaluation/tfma_configs links to the top-level folder, which is the only copy.
    package_data={
        "rdi_tf": ["py.typed"],
        "rdi_tf.coref": ["*.jinja", "*.yaml"],
        "rdi_tf.counterfactuals": ["*.yaml"],
        "rdi_tf.evaluation": ["*.jinja", "tfma_configs/*.pbtxt"],
        "rdi_tf.export": ["*.jinja"],
        "rdi_tf.study": ["*.jinja"],
    },
)
