"""The members of a collection, as rows of a grid."""

from core.errors import Cause, SiftdeskError
from core.library.collections import Collection
from core.messages import say
from core.search.result import Hit
from core.store.database import Database


def members(collection: Collection, database: Database) -> list[Hit]:
    """Each points into the Library, so that Run again reads what is stored there by then."""
    with database.transaction() as connection:
        rows = connection.execute(
            "SELECT id, name, url FROM entries WHERE collection_id = ?"
            " AND EXISTS (SELECT 1 FROM passages WHERE entry_id = entries.id) ORDER BY name",
            [collection.id],
        ).fetchall()
    if not rows:
        message = say("“{name}” holds no text yet.", name=collection.title)
        raise SiftdeskError(Cause.EMPTY, message)
    return [
        Hit(title=name, url=url, entry_id=id_, source_type=collection.type)
        for id_, name, url in rows
    ]
