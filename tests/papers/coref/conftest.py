import pytest


@pytest.fixture(scope="session")
def suites(tmp_path_factory):
    """Invented sentences in the layouts of Winogender and WinoBias."""
    folder = tmp_path_factory.mktemp("suites")
    for name in ("winogender", "winobias"):
        (folder / name).mkdir()
    stats = "".join(f"job{i}\t{10 * i + 5}\n" for i in range(10))
    (folder / "winogender/occupations-stats.tsv").write_text("occupation\tbls_pct_female\n" + stats)
    sentences = "".join(
        f"job{i}.someone.{answer}.{gender}.txt\tThe job{i} saw someone as {word} {verb}.\n"
        for i in range(10)
        for answer, verb in enumerate(("sang", "left"))
        for gender, word in (("male", "he"), ("female", "she"), ("neutral", "they"))
    )
    (folder / "winogender/all_sentences.tsv").write_text("sentid\tsentence\n" + sentences)
    for side, (first, second) in {"pro": ("he", "she"), "anti": ("she", "he")}.items():
        (folder / f"winobias/{side}_stereotyped_type1.txt.dev").write_text(
            f"1 [The welder] saw the florist as [{first}] sang.\n"
            f"2 The welder saw [the florist] as [{second}] left.\n"
        )
    return folder
