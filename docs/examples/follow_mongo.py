"""Usage: follow_mongo.py URI DATABASE COLLECTION FOLDER

Writes a collection's change stream to a new file every two seconds, and goes on from its last file.
"""

import sys
import time
from pathlib import Path
from typing import Any

from bson.json_util import CANONICAL_JSON_OPTIONS, dumps, loads
from pymongo import MongoClient

uri, database, collection = sys.argv[1:4]
folder = Path(sys.argv[4])
folder.mkdir(exist_ok=True)
last = max(folder.glob("*.json"), default=None)
token = loads(last.read_text().splitlines()[-1])["_id"] if last else None

client: MongoClient[dict[str, Any]] = MongoClient(uri)
with client[database][collection].watch(full_document="updateLookup", resume_after=token) as stream:
    print("Watching.", flush=True)
    while stream.alive:
        lines, until = [], time.time() + 2
        while stream.alive and time.time() < until:
            if event := stream.try_next():
                lines.append(dumps(event, json_options=CANONICAL_JSON_OPTIONS) + "\n")
        if lines:
            # docberg passes over a name that starts with a dot, so it sees only whole files.
            (folder / ".next").write_text("".join(lines))
            (folder / ".next").rename(folder / f"{time.time_ns()}.json")
