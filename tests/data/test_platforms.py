"""Small files in the shapes that platforms export, each holding the same three comments."""

import json
import re

import pytest
from backports import zstd

import rdi_tf
from rdi_tf.errors import InputWarning

pytestmark = pytest.mark.filterwarnings("error::rdi_tf.errors.InputWarning")

A, B, C = TEXTS = ["Nice café photo, thank you 🙂", "You are a fool.", "See you at noon."]
USER = {"id": "7", "name": "Person A"}


def listing(*children):
    return {"kind": "Listing", "data": {"after": None, "children": list(children)}}


def reddit(body, *replies):
    data = {"body": body, "score": 3, "replies": listing(*replies) if replies else ""}
    return {"kind": "t1", "data": data}


def youtube(text):
    return {"kind": "youtube#comment", "snippet": {"textOriginal": text, "likeCount": 0}}


def slack(text):
    section = {"type": "rich_text_section", "elements": [{"type": "text", "text": text[:4]}]}
    blocks = [{"type": "rich_text", "elements": [section]}]
    return {"type": "message", "text": text, "blocks": blocks, "replies": [{"ts": "1.2"}]}


TELEGRAM = {
    "name": "chat",
    "messages": [
        {"id": 1, "text": A, "text_entities": [{"type": "plain", "text": A}]},
        {"id": 2, "text": "", "poll": {"question": "When?", "answers": [{"text": "At six"}]}},
        {
            "id": 3,
            "text": ["You are a ", {"type": "bold", "text": "fool"}, "."],
            "text_entities": [{"type": "plain", "text": "You are a "}],
        },
        {"id": 4, "text": C},
    ],
}
MORE = {"kind": "more", "data": {"children": ["abc", "def"]}}
# Each export, and the values of --text-column that read it.
EXPORTS = {
    "Discord": (
        {
            "guild": USER,
            "messages": [
                {"content": t, "author": USER, "embeds": [{"footer": {"text": "a site"}}]}
                for t in TEXTS
            ],
        },
        ["content", "messages.content"],
    ),
    "Slack": ([*map(slack, TEXTS), {"type": "message", "files": [USER]}], [None, "text"]),
    "Telegram": (TELEGRAM, [None, "messages.text"]),
    "Telegram account": (
        {"contacts": {"list": [USER]}, "chats": {"about": "", "list": [TELEGRAM]}},
        [None, "chats.list.messages.text"],
    ),
    "Twitch": (
        {
            "video": {"chapters": [{"id": 1}]},
            "comments": [{"message": {"body": t, "fragments": [{"text": t[:5]}]}} for t in TEXTS],
        },
        ["body", "message.body", "comments.message.body"],
    ),
    "YouTube": (
        {
            "pageInfo": {"totalResults": 2},
            "items": [
                {"snippet": {"topLevelComment": youtube(A)}, "replies": {"comments": [youtube(B)]}},
                {"snippet": {"topLevelComment": youtube(C)}},
            ],
        },
        ["textOriginal", "snippet.textOriginal", "snippet.topLevelComment.snippet.textOriginal"],
    ),
    "yt-dlp": ({"formats": [USER], "comments": [{"text": t} for t in TEXTS]}, [None]),
    "Reddit": (
        [
            listing({"kind": "t3", "data": {"title": "Photos", "selftext": ""}}),
            listing(reddit(A, reddit(B, reddit(C), MORE))),
        ],
        ["body", "data.body"],
    ),
    "Mastodon outbox": (
        {
            "orderedItems": [
                {"type": "Announce", "object": "an address"},
                *({"type": "Create", "object": {"content": t, "tag": [USER]}} for t in TEXTS),
            ]
        },
        ["content", "object.content"],
    ),
    "Mastodon thread": (
        {"ancestors": [{"content": A}], "descendants": [{"content": B}, {"content": C}]},
        ["content"],
    ),
    "Discourse": (
        {"post_stream": {"posts": [{"cooked": t} for t in TEXTS], "stream": [1, 2, 3]}},
        ["cooked", "post_stream.posts.cooked"],
    ),
    "Messenger": (
        {
            "participants": [USER],
            "messages": [
                {"sender_name": "b", "photos": [{"uri": "1.jpg"}]},
                *({"sender_name": "a", "content": t.encode().decode("latin-1")} for t in TEXTS),
            ],
        },
        ["content"],
    ),
    "a post": ({"text": A, "comments": [{"text": B, "children": [{"text": C}]}]}, [None]),
    "a tree": ([{"text": A, "unter": [{"text": B, "unter": [{"text": C}]}]}], [None]),
    "counted replies": (
        [{"text": A, "comments": {"count": 2, "list": [{"text": B}, {"text": C}]}}],
        [None],
    ),
    "replies by id": ({"post": {"id": 1}, "comments": {t[0]: {"text": t} for t in TEXTS}}, [None]),
    "pages of replies": ({"text": A, "replies": [[{"text": B}], [{"text": C}]]}, [None]),
    "pages": ([[{"text": A}], [{"text": B}, {"text": C}]], [None]),
}


def texts(path, column=None):
    return list(filter(None, rdi_tf.read_comments(path, label_column="", text_column=column).text))


def advised(path):
    with pytest.raises(rdi_tf.InputError) as error:
        texts(path)
    return re.search(r"--text-column (\S+)\.$", str(error.value))[1]


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_gives_every_comment_and_nothing_else(tmp_path, monkeypatch, name, indent):
    monkeypatch.setattr("rdi_tf.data.json_values._PIECE", 7)
    export, columns = EXPORTS[name]
    (path := tmp_path / "export").write_text(json.dumps(export, indent=indent))
    for column in columns if None in columns else [*columns, advised(path)]:
        assert texts(path, column) == TEXTS


@pytest.mark.parametrize(
    "export",
    [
        {"text": "A post.", "comments": [{"body": t} for t in TEXTS]},
        {"text": "A post.", "comments": TEXTS},
        {"id": 1, "text": "A post.", "reactions": [{"text": t} for t in TEXTS]},
        {"text": "A post.", "data": {"list": [{"text": t} for t in TEXTS]}},
        {"text": "A post.", "comments": {"edges": [{"node": {"text": t}} for t in TEXTS]}},
        {"train": [{"text": "Another."}], "test": [{"text": t} for t in TEXTS]},
        [{"title": "Photos", "kommentare": [{"text": t} for t in TEXTS]}],
    ],
)
def test_where_comments_could_be_lost_the_advised_flag_reads_them(tmp_path, export):
    (path := tmp_path / "e.json").write_text(json.dumps(export))
    assert texts(path, advised(path)) == TEXTS


def test_text_that_a_row_attaches_is_named(tmp_path):
    (path := tmp_path / "e.json").write_text(
        json.dumps([{"text": A, "previews": [{"text": B}], "id": 1}])
    )
    with pytest.warns(InputWarning, match="--text-column previews.text"):
        assert texts(path) == [A]
    assert texts(path, "previews.text") == [B]


def test_an_array_on_one_line_is_not_held_to_the_limit_on_lines(tmp_path, monkeypatch):
    monkeypatch.setattr("rdi_tf.data.opening.MOST_LINE", 10)
    (path := tmp_path / "e.json").write_text(whole := json.dumps([{"text": t} for t in TEXTS]))
    assert texts(path) == TEXTS
    path.write_text(whole[:-1])
    with pytest.raises(rdi_tf.InputError, match="it ends too soon"):
        texts(path)


def test_a_reddit_dump_has_a_long_window_and_is_read_whole_or_not_at_all(tmp_path):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    frames = [
        packer.compress(b"%s\n" % json.dumps({"body": t}).encode()) + packer.flush() for t in TEXTS
    ]
    (path := tmp_path / "RC_2015-01.zst").write_bytes(b"".join(frames))
    assert texts(path, "body") == TEXTS
    path.write_bytes(b"".join(frames)[:-5])
    with pytest.raises(rdi_tf.InputError, match="cannot be read"):
        texts(path, "body")


@pytest.mark.parametrize("shape", ["[{0}, {0}]", "{0}\n{0}"])
def test_half_an_emoji_is_replaced_in_every_field(tmp_path, shape):
    (path := tmp_path / "e.json").write_text(
        shape.format(r'{"text": "\ud83d\ude42 \\ud83d \ud83d"}')
    )
    assert texts(path) == ["🙂 \\ud83d \ufffd"] * 2
    assert texts(["a \ud83d"]) == ["a \ufffd"]


@pytest.mark.parametrize("mark", [",", "\t"])
def test_sparks_backslashes_are_undone_and_no_others(tmp_path, mark):
    rows = ["id,text", r'1,"He wrote \"fool\""', r"2,¯\_(ツ)_/¯", '3,"\\"a\nb\\\\"', "4,end\\"]
    (tmp_path / "part-0.csv").write_text("")
    (tmp_path / "part-1.csv").write_text("\n".join(rows).replace(",", mark) + "\n")
    assert texts(tmp_path / "*.csv") == ['He wrote "fool"', r"¯\_(ツ)_/¯", '"a\nb\\', "end\\"]


def test_spark_writes_no_header_by_default(tmp_path):
    (path := tmp_path / "part-0.csv").write_text('1,"a \\"b\\", c"\n2,d\n')
    assert list(rdi_tf.read_comments(path, label_column="", column_names=["id", "text"]).text) == [
        'a "b", c',
        "d",
    ]


def test_a_backslash_in_ordinary_csv_is_text_and_a_doubt_is_asked_about(tmp_path):
    (path := tmp_path / "c.csv").write_text('id,text\n1,"a, b\\"\n2,"say \\""hi\\"""\n')
    assert texts(path) == ["a, b\\", 'say \\"hi\\"']
    path.write_text('id,text\n1,say \\"hi\n')
    with pytest.raises(rdi_tf.InputError, match="--quoting backslash, or --quoting csv"):
        texts(path)
    for quoting, text in (("backslash", 'say "hi'), ("csv", 'say \\"hi')):
        assert rdi_tf.read_comments(path, label_column="", quoting=quoting).text[0] == text
