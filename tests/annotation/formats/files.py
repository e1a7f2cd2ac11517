import io

from annotation.formats.reading import read
from annotation.formats.records import Record
from annotation.formats.table import Options


def load(name, content, **options):
    """The layout, the records and the bad rows of a file."""
    data = content.encode() if isinstance(content, str) else content
    reading = read(io.BytesIO(data), name, Options(**options))
    rows = list(reading.records)
    good = [row for row in rows if isinstance(row, Record)]
    return reading.layout, good, [row for row in rows if not isinstance(row, Record)]


def texts(name, content, **options):
    return [record.text for record in load(name, content, **options)[1]]
