"""Answers that are worked out in a thread, to questions that may change faster than that."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from btcwolf.errors import BtcwolfError
from btcwolf.tui.session import Session
from btcwolf.tui.threads import in_thread

Q = TypeVar("Q")
A = TypeVar("A")


class Latest(Generic[Q, A]):
    """One question is worked on at a time. Of those asked meanwhile, only the last is answered."""

    def __init__(self, session: Session, work: Callable[[Q], A]) -> None:
        self._session, self._work = session, work
        self._wanted: Q | None = None
        self.busy = False
        self.question: Q | None = None  # that the answer, or the error, belongs to
        self.answer: A | None = None
        self.error: BtcwolfError | None = None

    def ask(self, question: Q) -> None:
        self._wanted = question
        if question != self.question and not self.busy:
            self.busy = True
            self._session.spawn(f"latest {id(self)}", self._catch_up)

    async def _catch_up(self) -> None:
        while (question := self._wanted) is not None and question != self.question:
            try:
                self.answer, self.error = await in_thread(partial(self._work, question)), None
            except BtcwolfError as error:
                self.answer, self.error = None, error
            self.question = question
            self._session.changed()
        self.busy = False
