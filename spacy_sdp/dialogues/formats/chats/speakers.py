"""Names for the accounts in a chat."""


class Speakers:
    """An account keeps its first name. One whose name is taken gets its id after that."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._taken: set[str] = set()

    def name(self, id: str | None, name: str | None) -> str | None:
        if not id:
            return name or None
        if id not in self._names:
            self._names[id] = f"{name} ({id})" if name in self._taken else name or id
            self._taken.add(self._names[id])
        return self._names[id]
