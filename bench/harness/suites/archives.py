"""What an archive costs: the orders as a .tar.gz against the same text as a .json.gz."""

import gzip
import tarfile
from io import BytesIO

from harness import inputs
from harness.data import Data, Input, Source
from harness.model import Suite, Target, ratio
from harness.suites.documents import load

MEMBER_BYTES = 64 << 20


def make_archive(data: Data, out: Source) -> None:
    """Members of whole lines, at gzip's usual level."""
    with (
        gzip.open(data.get(inputs.ORDERS).path) as orders,
        tarfile.open(out.path, "w:gz", compresslevel=6) as archive,
    ):
        number = 0
        while text := orders.read(MEMBER_BYTES) + orders.readline():
            member = tarfile.TarInfo(f"orders/part-{number}.json")
            member.size = len(text)
            archive.addfile(member, BytesIO(text))
            number += 1


PLAIN = load("orders as .json.gz", inputs.ORDERS)
ARCHIVED = load("orders as .tar.gz", Input("orders-{}.tar.gz", inputs.ORDERS.count, make_archive))
SUITES = [
    Suite(
        "archives",
        (PLAIN, ARCHIVED),
        (Target("Load of .tar.gz / of .json.gz", ratio(ARCHIVED, PLAIN), "at most", 1.15),),
    )
]
