"""A CSV or XLSX file as grids of text. Nothing here knows what the columns mean."""

import csv
import datetime as dt
import io
import re
import warnings
import zipfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import ParseError

from campus_lib.importing import remedies
from core_lib.decoding import UnknownEncodingError, decode_text
from core_lib.errors import UserError

MAX_BYTES = 50 * 2**20
MAX_UNPACKED_BYTES = 200 * 2**20
MAX_CELLS = 10_000_000
MAX_ROWS = 2_000_000
HEADER_WITHIN = 30  # Rows.
SEPARATORS = ",;\t|"
UNCALCULATED = "#UNCALCULATED!"


@dataclass(frozen=True)
class Sheet:
    label: str  # The file and, in a workbook, the sheet.
    title: str
    rows: list[list[str]]  # Row n is rows[n - 1], numbered as a spreadsheet would.
    is_guessed: bool = False  # Its encoding was neither Unicode nor stated.


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes


def read_sheets(
    file: Path | Upload, header_score: Callable[[list[str]], int], encoding: str | None = None
) -> list[Sheet]:
    """`header_score` counts a row's known headings: the separator is the one that reveals most."""
    path, content = Path(file.name), file.content if isinstance(file, Upload) else _start_of(file)
    if len(content) > MAX_BYTES:
        raise UserError(f"{path.name} is larger than {MAX_BYTES >> 20} MB. Split it.")
    if content.startswith(b"PK\x03\x04"):
        return _workbook(path, content)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise UserError(
            f"{path.name} is an old or password-protected workbook. Save it as plain XLSX or CSV."
        )
    try:
        text = decode_text(content, path.name, encoding)
        if max(text.count("\n"), text.count("\r")) > MAX_ROWS:
            raise UserError(f"{path.name} has more than {MAX_ROWS:,} rows. Split it.")
        is_unicode = b"\0" in content or content.endswith(text.encode())
        return [Sheet(path.name, path.stem, _delimited(text, header_score), not (encoding or is_unicode))]
    except UnknownEncodingError as error:
        raise UserError(f"{error} {remedies.ENCODING}") from None
    except csv.Error as error:
        raise UserError(f"{path.name}, {error}. Check the quotation marks there.") from error


def _start_of(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            return stream.read(MAX_BYTES + 1)
    except OSError as error:
        raise UserError(f"{path} cannot be read: {error.strerror}. Check the path.") from error


def _delimited(text: str, header_score: Callable[[list[str]], int]) -> list[list[str]]:
    top = [line[:10_000] for line in text[:100_000].splitlines()[:HEADER_WITHIN]]

    def score(separator: str) -> int:
        return max(map(header_score, csv.reader(top, delimiter=separator, skipinitialspace=True)), default=0)

    separator = max(SEPARATORS, key=score)
    try:
        return _rows(text, separator)
    except csv.Error:  # Strict reading catches a lost quotation mark, but objects to a space after one.
        return _rows(re.sub(rf'" +(?=[{separator}\r\n])', '"', text), separator)


def _rows(text: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    try:
        for row in csv.reader(
            io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
        ):
            rows.append([cell.strip() for cell in row])
    except csv.Error as error:
        raise csv.Error(f"row {len(rows) + 1}: {error}") from error
    return rows


def _workbook(path: Path, content: bytes) -> list[Sheet]:
    import openpyxl  # Slow to import.

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise UserError(f"{path.name} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB. Split it.")
            with warnings.catch_warnings(action="ignore"):  # About styles and extensions that are not read.
                book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
                return [
                    Sheet(f"{path.name}, sheet {sheet.title}", sheet.title, _grid(path, sheet, archive))
                    for sheet in book.worksheets
                    if sheet.sheet_state == "visible"
                ]
    except (zipfile.BadZipFile, KeyError, OSError, ValueError, ParseError, SyntaxError) as error:
        raise UserError(
            f"{path.name} is damaged, or is not an XLSX workbook. Save it again as XLSX."
        ) from error


def _grid(path: Path, sheet: Any, archive: zipfile.ZipFile) -> list[list[str]]:
    from openpyxl.utils import range_boundaries

    sheet.reset_dimensions()  # Some programs claim a million rows, and others only one.
    rows, cells = [], 0
    for row in sheet.iter_rows():
        rows.append([_shown(cell.value, cell.number_format or "") for cell in row])
        if len(rows) > MAX_ROWS:
            raise UserError(f"{path.name} has more than {MAX_ROWS:,} rows in a sheet. Split it.")
        if (cells := cells + len(row)) > MAX_CELLS:
            raise UserError(f"{path.name} has more than {MAX_CELLS:,} cells in a sheet. Split it.")
    # A streamed sheet does not report its merged cells, or its formulas that were saved with no value.
    xml = archive.read(sheet._worksheet_path).decode()
    for place in re.findall(r'<c r="(\w+)"(?![^>]*t="str")[^>]*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>', xml):
        column, number, *_ = range_boundaries(place)
        rows[number - 1][column - 1] = UNCALCULATED
    for span in re.findall(r'<mergeCell ref="(\w+:\w+)"', xml):
        column, first, _, last = range_boundaries(span)
        merged = rows[first - 1 : last]
        if merged and len(merged[0]) >= column:  # A day or group merged downwards belongs to each row.
            for row_below in merged[1:]:
                row_below += [""] * (column - len(row_below))
                row_below[column - 1] = merged[0][column - 1]
    return rows


def _shown(value: object, number_format: str) -> str:
    """A cell as its owner sees it: an id keeps its leading zeros, and 0.85 formatted so is 85%."""
    match value:
        case None:
            return ""
        case dt.datetime() if value.year < 1905:
            return value.time().isoformat()
        case dt.datetime():
            return value.isoformat().removesuffix("T00:00:00")
        case int() | float() if "%" in number_format:
            return f"{value * 100:.12g}%"
        case int() | float() if re.fullmatch("00+", number_format):
            return f"{value:0{len(number_format)}.0f}"
        case float():
            return f"{value:.15g}"
    return str(value).strip()
