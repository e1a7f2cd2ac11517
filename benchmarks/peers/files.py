"""Seven files of three posts, as Japanese users' programs save them."""

import csv
import io
from pathlib import Path

import xlsxwriter

TEXTS = [
    "今日の試合は最後まで目が離せなかったな",
    "それはさすがに言い過ぎだと思うけど、気持ちは分かる",
    "駅前に新しくできたラーメン屋、誰か行った？",
]
ROWS = [("id", "text"), *((f"p{number}", text) for number, text in enumerate(TEXTS, 1))]


def _table(delimiter: str) -> str:
    table = io.StringIO()
    csv.writer(table, delimiter=delimiter).writerows(ROWS)
    return table.getvalue()


def _workbook() -> bytes:
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(ROWS):
            sheet.write_row(number, 0, row)
    return content.getvalue()


def ordinary_files(folder: Path) -> list[Path]:
    thread = "".join(
        f"名無しさん<>sage<>2024/04/01(月) 12:0{at}:00.00 ID:abcdEFG{at}<> {text} <>{'' if at else '雑談'}\n"
        for at, text in enumerate(TEXTS)
    )
    contents = {
        "utf-8.csv": _table(",").encode(),
        "utf-8-bom.csv": _table(",").encode("utf-8-sig"),
        "cp932.csv": _table(",").encode("cp932"),
        "utf-16.tsv": _table("\t").encode("utf-16"),
        "euc-jp.txt": "\n".join(TEXTS).encode("euc_jp"),
        "excel.xlsx": _workbook(),
        "1711940400.dat": thread.encode("cp932"),
    }
    for name, content in contents.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in contents]
