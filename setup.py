"""Packaging. The metadata is in pyproject.toml."""

from setuptools import find_packages, setup

setup(
    packages=find_packages(include=["rdi_tf", "rdi_tf.*"]),
    # rdi_tf/evaluation/configs links to the top-level tfma_configs, which is the only copy.
    package_data={
        "": ["py.typed", "*.pyi", "*.jinja", "templates/*.jinja", "*.yaml", "configs/*.pbtxt"],
        "rdi_tf": ["trained/*"],
    },
)
