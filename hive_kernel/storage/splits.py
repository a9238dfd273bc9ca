"""The parts of files that each of Hive's mappers reads, and those that a TABLESAMPLE picks."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hive_kernel.settings import Settings
from hive_kernel.storage.files import DataFile
from hive_kernel.storage.folders import Folder
from hive_kernel.storage.formats import format_of
from hive_kernel.syntax.nodes import BucketSample, Sample, SplitSample

MOST_BYTES = "mapreduce.input.fileinputformat.split.maxsize"
_BUCKET_FILE = re.compile(r"([0-9]{6})_[0-9]+")


class Piece(NamedTuple):
    """The rows that start after `start`, up to and including `end`. The first piece has the first row too."""

    folder: Folder
    file: DataFile
    start: int
    end: int

    @property
    def is_whole(self) -> bool:
        return (self.start, self.end) == (0, self.file.size)


Split = list[Piece]


def combines_files(settings: Settings) -> bool:
    return settings["hive.input.format"].endswith("CombineHiveInputFormat")


def job_splits(folders: Sequence[Folder], sample: Sample | None, settings: Settings) -> list[Split]:
    """One for each mapper. A job samples by size in whole splits, so a small table comes back entire."""
    most = int(settings.number(MOST_BYTES))
    splits: list[Split] = []
    room = 0
    for whole in whole_files(folders, sample, in_job=True):
        for piece in _pieces(whole, most if most > 0 else whole.end):
            if room <= 0 or not _combines(splits[-1][-1].folder, piece.folder, settings):
                splits.append([])
                room = most if most > 0 else 2**63
            splits[-1].append(piece)
            room -= piece.end - piece.start
    if isinstance(sample, SplitSample) and sample.unit != "rows":
        return [split for split, _ in _sampled(splits, sample, settings)]
    return splits


def fetched_pieces(folders: Sequence[Folder], sample: SplitSample, settings: Settings) -> Split:
    """Without a job, each partition is sampled by itself, and to the row."""
    pieces = []
    for folder in folders:
        for [piece], wanted in _sampled([[whole] for whole in whole_files([folder])], sample, settings):
            pieces.append(piece._replace(end=min(wanted or piece.end, piece.end)))  # Hive takes 0 for no limit
    return pieces


def whole_files(folders: Sequence[Folder], sample: Sample | None = None, *, in_job: bool = False) -> Split:
    return list(each_whole_file(folders, sample, in_job=in_job))


def each_whole_file(
    folders: Sequence[Folder], sample: Sample | None = None, *, in_job: bool = False
) -> Iterator[Piece]:
    """A folder is listed when its turn comes."""
    return (
        Piece(folder, file, 0, file.size)
        for folder in folders
        for file in (_bucket_files(folder, sample, in_job) if isinstance(sample, BucketSample) else folder.files)
        if file.size
    )


def _pieces(whole: Piece, most: int) -> Iterator[Piece]:
    """The last two are made equal, so that none is tiny."""
    layout, start = whole.folder.layout, 0
    if whole.end > most and format_of(layout.storage).is_splittable(layout, whole.file):
        while (left := whole.end - start) > most:
            end = start + (left // 2 if left < 2 * most else most)
            yield whole._replace(start=start, end=end)
            start = end
    yield whole._replace(start=start)


def _combines(one: Folder, other: Folder, settings: Settings) -> bool:
    kinds = {(each.part.storage.input_format, each.part.storage.serde) for each in (one, other)}
    return len(kinds) == 1 and combines_files(settings)


def _sampled(splits: Sequence[Split], sample: SplitSample, settings: Settings) -> Iterator[tuple[Split, int]]:
    """Each chosen split, and how many bytes were still wanted before it."""
    sizes = [sum(piece.end - piece.start for piece in split) for split in splits]
    wanted = int(sum(sizes) * sample.amount / 100 if sample.unit == "percent" else sample.amount)
    first = int(settings.number("hive.sample.seednumber"))
    for at in (position % len(splits) for position in range(first, first + len(splits))):
        yield splits[at], wanted
        wanted -= sizes[at]
        if wanted <= 0:
            return


def _bucket_files(folder: Folder, sample: BucketSample, in_job: bool) -> Sequence[DataFile]:
    """A filter on the hash follows in any case, so all the files are read wherever their buckets are in doubt."""
    files, count = folder.files, folder.part.buckets.count
    shared = min(count, sample.out_of)
    are_outdated = folder.part.has_unbucketed_files or folder.part.buckets != folder.table.buckets
    may_differ = folder.table.bucket_hash != "hash"  # from the hash by which an earlier release of ours wrote them
    if sample.on or are_outdated or may_differ or count < 1 or max(count, sample.out_of) % shared:
        return files
    numbers = [int(found[1]) if (found := _BUCKET_FILE.match(file.path.name)) else -1 for file in files]
    if set(numbers) != set(range(count)):
        if not in_job or len(files) != count:
            return files
        numbers = list(range(count))  # a job takes loaded files for the buckets, in the order of their names
    return [
        file for file, number in zip(files, numbers, strict=True) if number % shared == (sample.bucket - 1) % shared
    ]
