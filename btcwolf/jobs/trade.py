"""What a trader asks about: prices, a stop, a take-profit, and the loss that they can bear."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from btcwolf.engine.risk.touch import ABOVE, BELOW
from btcwolf.errors import named
from btcwolf.jobs.amounts import Amount, refusal
from btcwolf.prices.series import PriceSeries

IMPLAUSIBLE = 0.01  # of the last close; a bare number under it has lost its k or its %


@dataclass(frozen=True)
class Trade:
    """In prices and money. `loss` is what the position's 99% value at risk is to be."""

    prices: tuple[float, ...] = ()
    stop: float | None = None
    take_profit: float | None = None
    capital: float | None = None
    loss: float | None = None
    short: bool = False

    @property
    def losing_side(self) -> int:
        return ABOVE if self.short else BELOW


@dataclass(frozen=True)
class Question:
    """A trade as it was typed: text or numbers, and None for what was not."""

    prices: Sequence[object] = ()
    stop: object = None
    take_profit: object = None
    capital: object = None
    risk: object = None

    def about(self, series: PriceSeries) -> Trade:
        """Raises InputError for whatever can be read in two ways, or in none."""
        last = float(series.bars.close[-1])
        prices = (_price("price", Amount.read("price", each), series) for each in self.prices)
        stop, profit = self._exits(series)
        short = stop > last if stop is not None else profit is not None and profit < last
        return Trade(tuple(dict.fromkeys(prices)), stop, profit, *self._stake(), short)

    def _exits(self, series: PriceSeries) -> tuple[float | None, float | None]:
        stop, profit, last = (
            self._amount("stop"),
            self._amount("take_profit"),
            series.bars.close[-1],
        )
        if stop and _lacks_side(stop):
            if not profit or _lacks_side(profit):
                ways = f"-{stop.text} if you are long, and +{stop.text} if short"
                raise refusal("stop", f"{stop.text} could be on either side. Write {ways}.")
            stop = _opposite(stop, _exit("take_profit", profit, series) - last)
        stop_at = _exit("stop", stop, series) if stop else None
        if stop_at is not None and profit and _lacks_side(profit):
            profit = _opposite(profit, stop_at - last)
        profit_at = _exit("take_profit", profit, series) if profit else None
        if stop_at is not None and profit_at is not None and (stop_at > last) == (profit_at > last):
            where = f"{'above' if stop_at > last else 'below'} the last close, {last:,.8g}"
            raise refusal("stop", f"and {named('take_profit')} are both {where}.")
        return stop_at, profit_at

    def _stake(self) -> tuple[float | None, float | None]:
        capital, risk = self._amount("capital"), self._amount("risk")
        if capital and (capital.percent or capital.value <= 0):
            raise refusal("capital", f"takes a sum of money above zero, not {capital.text}.")
        if capital and not risk:
            raise refusal("risk", f"is needed with {named('capital')}: the loss to bear, as in 2%.")
        money = capital.value if capital else None
        return money, _loss(risk, money) if risk else None

    def _amount(self, name: str) -> Amount | None:
        given = getattr(self, name)
        return None if given is None else Amount.read(name, given)


def _lacks_side(amount: Amount) -> bool:
    return amount.percent and not amount.signed


def _opposite(amount: Amount, other_move: float) -> Amount:
    return replace(amount, value=amount.value * (-1 if other_move > 0 else 1), signed=True)


def _price(name: str, amount: Amount, series: PriceSeries) -> float:
    last = float(series.bars.close[-1])
    price = last + abs(last) * amount.value / 100 if amount.percent else amount.value
    if price <= 0 < series.bars.close.min():
        hint = " A percentage needs its % sign." * (amount.bare and price < 0)
        why = f"must be above zero, as every close of {series.name} is, not {amount.text}."
        raise refusal(name, why + hint)
    return price


def _exit(name: str, amount: Amount, series: PriceSeries) -> float:
    price, last = _price(name, amount, series), float(series.bars.close[-1])
    if price == last:
        raise refusal(name, f"{amount.text} is the last close itself.")
    if not amount.percent and series.bars.close.min() > 0:
        if amount.signed:
            raise refusal(name, f"{amount.text} could be a price or a distance. Give the price.")
        if amount.bare and price < IMPLAUSIBLE * last:
            why = f"{amount.text} is far below the last close, {last:,.8g}. Is a % or a k missing?"
            raise refusal(name, why)
    return price


def _loss(risk: Amount, capital: float | None) -> float:
    if risk.value <= 0:
        raise refusal("risk", f"must be above zero, not {risk.text}.")
    if risk.bare and risk.value <= 100:
        ways = f"a percentage, as in 2%, or ${risk.text} for money"
        raise refusal("risk", f"{risk.text} could be a share or a sum. Write {ways}.")
    if capital is None:
        if risk.percent:
            raise refusal("capital", f"is needed, as {named('risk')} {risk.text} is a share of it.")
        return risk.value
    loss = capital * risk.value / 100 if risk.percent else risk.value
    if loss > capital:
        raise refusal("risk", f"{risk.text} is more than the capital.")
    return loss
