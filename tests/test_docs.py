import re

CODE = re.compile(r"^```(\w*)\n(.*?)^```", re.S | re.M)


def python_of(page):
    return "".join(code for kind, code in CODE.findall(page.read_text()) if kind == "python")


def prose_of(page):
    return CODE.sub("", page.read_text())


def anchors_of(page):
    headings = re.findall(r"^#+ (.+)", prose_of(page), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_relative_link_and_anchor_resolves(root):
    links = [
        (page, link)
        for page in (root / "README.md", *root.glob("docs/*.md"))
        for link in re.findall(r'(?:\]\(|src=")(?!https?:)([^)"]+)', prose_of(page))
    ]
    broken = []
    for page, link in links:
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors_of(target)):
            broken.append(f"{page.name}: {link}")
    assert len(links) > 100
    assert broken == []


def test_the_readme_lists_every_page(root):
    index = (root / "README.md").read_text().partition("## Manual")[2]
    pages = {page.name for page in root.glob("docs/*.md")}
    assert set(re.findall(r"\(docs/(.+?)\)", index)) == pages
