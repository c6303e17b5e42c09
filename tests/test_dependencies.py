import ast
import re
import sys
import tomllib

# The packages whose name on import is not the one that they are installed by.
INSTALLED_AS = {
    "google": "protobuf",
    "tensorflow_serving": "tensorflow-serving-api",
    "yaml": "pyyaml",
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_every_import_of_the_package_is_declared(root):
    project = tomllib.loads((root / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    required = project["dependencies"] + extras["onnx"] + extras["pytorch"]
    declared = {re.match(r"[\w-]+", line)[0] for line in required}
    names = {name.split(".")[0] for path in root.glob("rdi_tf/**/*.py") for name in imports(path)}
    foreign = names - sys.stdlib_module_names - {"rdi_tf"}
    assert "keras_hub" in foreign
    assert {INSTALLED_AS.get(name, name.replace("_", "-")) for name in foreign} - declared == set()


def test_a_table_in_a_bucket_is_read_and_written_without_tensorflow(python):
    code = """import sys, rdi_tf
from rdi_tf.storage.folders import claimed
with claimed("memory://plain", "audit") as folder:
    folder.mkdir()
    (folder / "a.csv").write_text("text,label\\nhi,1")
print(rdi_tf.read_comments("memory://plain/*.csv").text[0], "tensorflow" in sys.modules)
"""
    assert python("-c", code).stdout.split() == ["hi", "False"]
