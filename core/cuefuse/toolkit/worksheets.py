"""The program behind `containers.worksheet`: it takes a workbook, and gives each sheet's CSV or a fault, as JSON."""

import csv
import io
import json
import sys
from collections.abc import Iterator
from contextlib import suppress
from datetime import time, timedelta
from typing import Any

MAX_MEMORY = 2**30


def _sheets(data: bytes, limit: int, *, shows_minutes: bool) -> Iterator[str]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    for sheet in workbook.sheets_metadata:
        if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet:
            out, reached = io.StringIO(), dict[int, float]()
            writer = csv.writer(out, lineterminator="\n")
            for row in workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False):
                for column, cell in enumerate(row):
                    if isinstance(cell, time | timedelta):
                        reached[column] = _seconds(cell, reached.get(column, 0), shows_minutes=shows_minutes)
                        minutes, seconds = divmod(round(reached[column], 3), 60)
                        row[column] = f"{minutes:.0f}:{seconds:06.3f}"
                writer.writerow(map(_shown, row))
                if out.tell() > limit:
                    raise MemoryError
            limit -= out.tell()
            if out.tell():
                yield out.getvalue()


def _seconds(cell: time | timedelta, above: float, *, shows_minutes: bool) -> float:
    """Excel takes a typed 1:35 for an hour and 35 minutes. It is read as it is shown, as it would be from a CSV."""
    if isinstance(cell, time):
        cell = timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second, microseconds=cell.microsecond)
    stored = round(cell.total_seconds(), 3)
    has_passed_the_hour = stored / 60 < above < stored <= 2 * above
    return stored / 60 if shows_minutes and stored % 60 == 0 and not has_passed_the_hour else stored


def _shown(cell: Any) -> Any:
    return int(cell) if isinstance(cell, float) and cell.is_integer() else cell


def main() -> None:
    with suppress(ImportError, ValueError, OSError):  # not every system can limit memory
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY, MAX_MEMORY))
    result: list[str] | str
    try:
        result = list(_sheets(sys.stdin.buffer.read(), int(sys.argv[1]), shows_minutes="h:mm" in sys.argv))
    except MemoryError:
        sys.exit(1)
    except BaseException as error:  # a panic in Rust is no Exception
        result = str(error)[:200]
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    main()
