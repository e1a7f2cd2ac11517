from .files import load

THREAD = """\
<b>名無し</b><>sage<>2020/01/02(木) 03:04:05.67 ID:abcDEF120.net BE:1-2<>\
 一行目 <br>  二行目 &lt;b&gt; <>題名 &amp; 副題
あぼーん<>あぼーん<>あぼーん<>あぼーん<>
名無し<><>2020/01/02 ID:???<> <a href="../1">&gt;&gt;1</a> http://a.example/?a&copy=1 &#128512; <>
名無し<><>2020/01/02<> あぼーん <>
壊れた行
１００１<><>Over 1000 Thread<> このスレッドは１０００を超えました。 <>
"""


def test_a_thread_gives_posts_and_lists_the_rest():
    _, (first, third, fourth), bad = load("123.dat", THREAD.encode("cp932"))
    assert (first.text, first.author) == ("一行目\n 二行目 <b>", "abcDEF120")
    assert (first.time, first.extra) == ("2020/01/02(木) 03:04:05.67", {"name": "名無し", "mail": "sage"})
    assert (third.id, third.thread, third.number, third.title) == ("123#3", "123", 3, "題名 & 副題")
    assert (third.text, third.author) == (">>1 http://a.example/?a&copy=1 😀", "")
    assert fourth.text == "あぼーん"
    assert [(row.line, row.harmless) for row in bad] == [(2, True), (5, False), (6, True)]


def test_shitaraba_carries_its_own_numbers():
    content = (
        "1<>名無し<><>2020/01/02<>はじめまして<>新人歓迎<>AbC\n5<>名無し<><>2020/01/03<>よろしく<><>xYz\n"
    )
    _, records, _ = load("9.dat", content.encode("euc_jp"))
    assert [(r.number, r.author, r.title, r.text) for r in records] == [
        (1, "AbC", "新人歓迎", "はじめまして"),
        (5, "xYz", "新人歓迎", "よろしく"),
    ]


def test_a_real_thread_has_144_posts_and_a_closing_notice(shared):
    path = shared / "samples/threads/1409796283.dat"
    layout, records, bad = load(path.name, path.read_bytes())
    assert (layout.encoding, len(records), [row.harmless for row in bad]) == ("cp932", 144, [True])
