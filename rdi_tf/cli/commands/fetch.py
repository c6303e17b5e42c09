"""`rdi-tf fetch`."""

from rdi_tf.cli.parsing import Commands, add_command
from rdi_tf.defaults import CIVIL_COMMENTS_URL, DYNAHATE_URL, HATECHECK_URL
from rdi_tf.errors import InputError
from rdi_tf.storage.files import CIVIL_COMMENTS, DYNAHATE


def add_to(commands: Commands) -> None:
    """Declares the flags."""
    command = add_command(
        commands, "fetch", fetch, "download a public data set, which FILE may then name"
    )
    command.add_argument("name", choices=[CIVIL_COMMENTS, DYNAHATE])
    command.add_argument(
        "--url",
        default=CIVIL_COMMENTS_URL,
        help="of a copy of the official archive or CSV, or its path",
    )
    command.add_argument(
        "--hatecheck-url",
        metavar="URL",
        help=f"the same for HateCheck's test_suite_cases.csv, whose rows {DYNAHATE} leaves out",
    )


def fetch(name: str, url: str, hatecheck_url: str | None) -> None:
    """Says where the data is, and how to name it."""
    from rdi_tf.tasks.toxicity import civil_comments, dynahate

    if name == DYNAHATE:
        own = DYNAHATE_URL if url == CIVIL_COMMENTS_URL else url  # The latter is the default.
        folder = dynahate.fetch(own, hatecheck_url or HATECHECK_URL)
        flag = "--contrast"
    elif hatecheck_url is not None:
        raise InputError(f"--hatecheck-url is only for {DYNAHATE}.")
    else:
        folder, flag = civil_comments.fetch(url), "--train"
    print(f"{name} is in {folder}.")
    print(f"Pass {flag} {name}, or as any FILE {name}:train, :validation or :test.")
