"""Thumbs on hits and findings, the sources that were opened, and named scoring presets."""

import json
from typing import Literal

from pydantic import BaseModel

from core.errors import Cause, SiftdeskError
from core.messages import say
from core.ranking.learning import Example, Lesson, learn
from core.services import Services
from core.settings.scoring import SIGNALS, Controls, Thresholds, Weights
from core.types import Run, Scored, Scores


class Rating(BaseModel):
    run_id: str
    item_id: str
    label: str
    signals: Scores  # None only where the whole run lacked the signal
    useful: bool | None  # thumbs up, thumbs down, or neither
    opened: bool


class Preset(BaseModel):
    weights: Weights
    thresholds: Thresholds

    def applied_to(self, controls: Controls) -> Controls:
        return controls.model_copy(update=dict(self.model_copy(deep=True)))


class Ratings:
    """A rating belongs to a run in the history, and goes when the run is deleted."""

    def __init__(self, services: Services) -> None:
        self._services, self._database = services, services.database

    def rate(self, run: Run, item: Scored, useful: bool | None) -> None:
        """Thumbs up or down; None takes the thumb back."""
        if not self._record(run, item, "useful", useful):
            message = say("Only a run that is in the history can be rated.")
            raise SiftdeskError(Cause.NOT_FOUND, message)

    def opened(self, run: Run, item: Scored) -> None:
        """Note that the analyst opened the item's source, unless history is off."""
        if self._services.settings.privacy.keep_history:
            self._record(run, item, "opened", True)

    def thumbs(self, run_id: str) -> dict[str, bool]:
        """The run's thumbs, by item id."""
        return {r.item_id: r.useful for r in self.all(run_id) if r.useful is not None}

    def all(self, run_id: str | None = None) -> list[Rating]:
        """Oldest first."""
        with self._database.transaction() as connection:
            rows = connection.execute(
                "SELECT * FROM ratings WHERE run_id = coalesce(?, run_id)"
                " AND (useful IS NOT NULL OR opened) ORDER BY rowid",
                [run_id],
            )
            return [Rating(**{**row, "signals": json.loads(row["signals"])}) for row in rows]

    def learn(self, current: Controls) -> Lesson:
        """Fit weights and a threshold to the ratings, and test them against `current`."""
        return learn([Example(rating.signals, rating.useful) for rating in self.all()], current)

    def clear(self) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM ratings")

    def _record(
        self, run: Run, item: Scored, column: Literal["useful", "opened"], value: bool | None
    ) -> bool:
        peers = getattr(run, "candidates", [item])
        signals = {
            signal: getattr(item, signal) or 0.0
            for signal in SIGNALS
            if any(getattr(peer, signal) is not None for peer in peers)
        }
        with self._database.transaction() as connection:
            written = connection.execute(
                f"INSERT INTO ratings (run_id, item_id, label, signals, {column})"
                " SELECT id, ?2, ?3, ?4, ?5 FROM runs WHERE id = ?1"
                f" ON CONFLICT (run_id, item_id) DO UPDATE SET {column} = ?5",
                [run.id, item.id, item.label[:200], json.dumps(signals), value],
            )
            return bool(written.rowcount)


class Presets:
    def __init__(self, services: Services) -> None:
        self._database = services.database

    def all(self) -> dict[str, Preset]:
        with self._database.transaction() as connection:
            rows = connection.execute("SELECT name, body FROM presets ORDER BY name")
            return {name: Preset.model_validate_json(body) for name, body in rows}

    def save(self, name: str, controls: Controls) -> None:
        """Keep the controls' weights and thresholds, in place of any preset of that name."""
        if not name.strip():
            raise SiftdeskError(Cause.BAD_INPUT, say("Give the preset a name."))
        body = Preset(weights=controls.weights, thresholds=controls.thresholds).model_dump_json()
        with self._database.transaction() as connection:
            connection.execute("REPLACE INTO presets VALUES (?, ?)", [name.strip(), body])

    def delete(self, name: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM presets WHERE name = ?", [name])
