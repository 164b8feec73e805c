"""What `spacy-sdp parse` has read of chats, so that a misreading shows at once."""

from collections.abc import Sequence


class Tally:
    def __init__(self) -> None:
        self.formats: dict[str, None] = {}
        self.n_chats = self.n_turns = 0
        self.speakers: set[str | None] = set()

    def count(self, format: str, speakers: Sequence[str | None]) -> None:
        """Count a chat, given the speaker of each turn."""
        self.formats[format] = None
        self.n_chats += 1
        self.n_turns += len(speakers)
        self.speakers.update(filter(None, speakers))

    def __str__(self) -> str:
        counts = {"chat": self.n_chats, "turn": self.n_turns, "speaker": len(self.speakers)}
        listed = ", ".join(f"{n:,} {unit}{'s' * (n != 1)}" for unit, n in counts.items())
        return f"{listed}, as {' and '.join(self.formats)}"
