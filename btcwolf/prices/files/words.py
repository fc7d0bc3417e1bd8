"""What headers and month names mean, in the main languages."""

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    DATE = auto()
    OTHER = auto()
    VOLUME = auto()
    ADJUSTED = auto()
    OPEN = auto()
    HIGH = auto()
    LOW = auto()
    CLOSE = auto()
    LAST = auto()
    PRICE = auto()
    SYMBOL = auto()


CLOSES = (Role.CLOSE, Role.ADJUSTED, Role.LAST, Role.PRICE)  # best first

# The first role with a word in the header wins: "Close time" is a date, "Open price" an open.
# A star stands for any other letters of the word.
_WORDS = {
    Role.DATE: """date* time* opentime closetime unix* epoch datum data fecha tarih zeit* uhrzeit
        heure hora ora czas saat tanggal ngay дата время *日期* *时间* *時間* *日付* *日時* *時刻*
        年月日 *날짜* *일자* *시간*""",
    Role.OTHER: """volatil* prev* prvs pre preclose change chg pct return* cap caps marketcap var
        diff* turnover dividend* split* count 52* vortag* veille anterior umsatz изм* interest
        openint *factor *flag limit *前收* *昨收* *前日* *涨跌* *漲跌* *因子*""",
    Role.VOLUME: """vol volum* tickvol hacim wolumen объем *成交量* *交易量* *成交股數* *出来高*
        *거래량*""",
    Role.ADJUSTED: "adj* ajust* bereinigt* скорр* *调整* *調整* *复权* *可比* *수정*",
    Role.OPEN: """open* opn eroffnung* erster ouv* apertura abertura otwarcie acilis pembukaan откр*
        *开盘* *開盤* *始値* *시가*""",
    Role.HIGH: """high* hgh max maximo maxima maximum *hoch hochst* haut massimo najwyzszy yuksek
        hoog tertinggi макс* *最高* 高 *高値* *고가*""",
    Role.LOW: """low* lw min minimo minima minimum *tief tiefst* bas najnizszy dusuk laag terendah
        мин* *最低* 低 *安値* *저가*""",
    Role.CLOSE: """close closing closep* cls schluss* cloture fermeture cierre fechamento chiusura
        zamkniecie kapanis slot slotkoers stangning* slutkurs penutupan закр* *收盘* *收盤* *收市*
        *終値* *종가*""",
    Role.LAST: """last ltp settle settlement zuletzt letzter dernier ultimo ostatnio simdi laatste
        senaste terakhir послед* *最新* 单位净值""",
    Role.PRICE: """price prices value rate nav kurs preis prix cours precio preco cotacao prezzo
        cena fiyat koers prijs harga цена курс *价格* *價格* *価格* *基準価額* *净值* *가격*""",
    Role.SYMBOL: """symbol* ticker* coin currency asset pair name slug code instrument stock isin
        simbolo symbole тикер *代码* *銘柄* *종목*""",
}

_LETTERS = {
    "t": Role.DATE,
    "o": Role.OPEN,
    "h": Role.HIGH,
    "l": Role.LOW,
    "c": Role.CLOSE,
    "v": Role.VOLUME,
}

_MONTHS = (
    "january januar janner janvier enero janeiro gennaio januari stycznia ocak января",
    "february februar fevrier febrero fevereiro febbraio februari lutego subat февраля",
    "march marz maerz mrz mars marzo marco maart mrt maret marca mart марта",
    "april avril abril aprile kwietnia nisan апреля",
    "may mai mayo maio maggio mei maja mayis мая май",
    "june juni juin junio junho giugno czerwca haziran июня",
    "july juli juillet julio julho luglio lipca temmuz июля",
    "august aout agosto augustus augusti agustus sierpnia agustos августа",
    "september septembre septiembre setembro settembre wrzesnia eylul сентября",
    "october oktober octobre octubre outubro ottobre pazdziernika ekim октября",
    "november novembre noviembre novembro listopada kasim ноября",
    "december dezember decembre diciembre dezembro dicembre desember grudnia aralik декабря",
)


def fold(text: str) -> str:
    """Lower case without accents, as files spell the same word with and without them."""
    letters = unicodedata.normalize("NFKD", text.casefold().replace("ı", "i"))
    return unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))


def words(header: str) -> list[str]:
    return re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header)))


def key(text: str) -> str:
    """What is left to compare when case, accents and punctuation do not count."""
    return "".join(words(text)) or text.strip()


_PATTERNS = {
    role: re.compile("|".join(fold(text).split()).replace("*", r"\w*"))
    for role, text in _WORDS.items()
}
_MONTH_NAMES = {name: n for n, names in enumerate(_MONTHS, 1) for name in fold(names).split()}


@lru_cache(maxsize=4096)
def role_of(header: str) -> Role | None:
    """Only the first words count: a unit or a whole sentence of explanation may follow."""
    first = words(header[:100])[:3]
    found = [role for role, names in _PATTERNS.items() if any(map(names.fullmatch, first))]
    if found[:1] == [Role.ADJUSTED] and {Role.OPEN, Role.HIGH, Role.LOW} & set(found):
        return Role.OTHER
    return next(iter(found), None)


def roles_of(headers: Sequence[str]) -> list[Role | None]:
    """A letter is a name only beside the other letters of a candle: A, B, C has no close."""
    letters = [next(iter(words(header[:100])), "") for header in headers]
    lettered = set("ohlc") <= set(letters)
    return [
        (lettered and _LETTERS.get(letter)) or role_of(header)
        for header, letter in zip(headers, letters, strict=True)
    ]


@lru_cache(maxsize=1024)
def month_of(word: str) -> int | None:
    """The one month whose name starts with this word of three letters or more."""
    start = fold(word).removesuffix("ь")  # Russian months change their ending in a date
    months = {n for name, n in _MONTH_NAMES.items() if len(start) > 2 and name.startswith(start)}
    return months.pop() if len(months) == 1 else None
