"""Programs that work out sizes give CPython's answers."""

# A case is one line, however long.
# ruff: noqa: E501

from source_oracle import assert_alike

PROGRAMS = """
from dataclasses import dataclass, field

def counter():
    count = 0
    def step(by=1, *more, scale=1, **named):
        nonlocal count
        count += (by + sum(more) + len(named)) * scale
        return count
    return step

def widths(first, count):
    for _ in range(count):
        yield first
        first *= 2
    yield from (1, 2)

def divisible(value, by=8):
    made = max(by, int(value + by / 2) // by * by)
    return made + by if made < 0.9 * value else made

def attempt(work):
    notes = []
    try:
        notes.append(work())
    except (KeyError, IndexError):
        notes.append(-1)
    except (ValueError, ZeroDivisionError) as error:
        notes.append(-2)
    else:
        notes.append(-3)
    finally:
        notes.append(-4)
    return notes

def nested(notes):
    try:
        try:
            {}["k"]
        finally:
            notes.append(1)
    except KeyError:
        notes.append(2)
    try:
        try:
            1 // 0
        except ArithmeticError:
            notes.append(3)
    except Exception:
        notes.append(4)
    return notes

def search(items):
    for at, item in enumerate(items):
        if item < 0:
            continue
        if item > 5:
            break
    else:
        return -1
    while (at := at - 1) > 0:
        item += at
    return item

def twice(function):
    @functools.wraps(function)
    def inner(*given, **named):
        return 2 * function(*given, **named)
    return inner

@twice
def grown(item, items=[]):
    items.append(item)
    return len(items)

class Base:
    scale = 2
    def __init__(self, size):
        self._size = size
        self.__own = 1
    def order(self):
        return [0]
    def own(self):
        return self.__own
    @property
    def size(self):
        return self._size * self.scale
    @size.setter
    def size(self, value):
        self._size = value + 1
    @classmethod
    def make(cls, size):
        return cls(size + cls.scale)
    @staticmethod
    def half(size):
        return size // 2
    @functools.cached_property
    def first(self):
        return self._size

class Left(Base):
    scale = 3
    def order(self):
        return [1] + super().order()

class Right(Base):
    def __init__(self, size):
        super(Right, self).__init__(size)
        self.__own = 2
    def order(self):
        return [2] + super().order()

class Both(Left, Right):
    def __len__(self):
        return 2
    def __call__(self, by):
        return self.size + by

@dataclass
class Config:
    width: int = 8
    depths: list = field(default_factory=lambda: [1, 2])
    heads: int = field(default=2)
    total: int = field(init=False)
    def __post_init__(self):
        self.total = self.width * sum(self.depths)

@dataclass
class Wider(Config):
    more: float = 0.5
    width: int = 16

class Kind(enum.Enum):
    SMALL = enum.auto()
    LARGE = enum.auto()
    BIG = 2

class Point(typing.NamedTuple):
    row: int
    column: int = 7

Pair = collections.namedtuple("Pair", "left, right")
"""

CASES = """
7 // 2, -7 // 2, 7 % -3, -7.5 // 2, -7.5 % 2, 2**10, 2**-1, 7 / 2, 1 << 4, -9 >> 1, 6 & 3 | 8 ^ 1, ~5, -2**2, True + True, 0.1 + 0.2
round(2.5), round(3.5), round(-0.5), round(2.675, 2), round(0.125, 2), round(1250, -2), round(0.35, 1), round(7, 1), int(-2.9)
abs(-3), abs(True), divmod(-7, 2), pow(2, 5), int("12"), float("1e-3"), 1_000, 0x1F, 1e3, (5).bit_length(), (4.0).is_integer(), 1 // 0.1
math.ceil(7 / 2), math.floor(-0.5), math.sqrt(2), math.log(1000, 10), math.log2(8), math.gcd(12, 18), math.prod([2, 3]), math.isqrt(17)
divisible(37 * 0.75), 1 < 2 < 2, 1 == 1.0, not [], 0 or 3, 2 and 0, None is None, (1, 2) < (1, 3), [1] == (1,), 3 if "" else 4
[p * q for p in range(4) if p for q in range(p)], list({p: p * p for p in (3, 1)}.items()), len({p % 2 for p in range(5)})
t = list(range(9)); t[::-2], t[-3:], t[7:2:-2], t[20:], list(range(5, 0, -2)), list(reversed(t[:3])), 4 in range(0, 9, 2)
t = [3, 1]; u = t; u += [2]; w = t + [0]; t.insert(-1, 9); t.extend((4, 4)); t.remove(4); t.pop(0), t, w, t.index(2), t.count(4)
t = [[0] * 2] * 2; t[0][0] = 1; u = copy.deepcopy(t); w = copy.copy(t); t[1][1] = 5; t, u, w
p, *q, r = range(5); (p, r), t = (r, p), 1; p, q, r, [*q, *q], list(zip(*[(1, 2), (3, 4)])), list(enumerate("ab", 1))
sorted([3, -1, 2], key=abs, reverse=True), sorted([(1, 2), (0, 3), (1, 1)], key=lambda p: p[0], reverse=True), max([], default=None)
min(3, 1, 2), max([1, -5], key=abs), sum([[1], [2]], []), any([]), all([]), list(map(max, [1, 5], [3, 2])), list(filter(None, [0, 2]))
t = iter(range(7)); list(zip(t, t)), list(t)
t = iter(range(7)); list(zip("ab", t)), next(t), list(zip(t, "a")), list(t), next(t, -1)
d = dict(p=1, q=2); d.update(r=3, p=4); d.setdefault("q", 9); d.pop("q"), d.get("z", 0), list(d), list({**d, "p": 0}.values()), "r" in d
sorted(set([3, 1, 2, 1])), sorted({5, 2}.union([9])), {1, 2} == {2, 1}
f = counter(); f(), f(2, 3, scale=2, z=0), counter()(), [g() for g in [lambda: n for n in range(3)]], [g() for g in [lambda n=n: n for n in range(3)]]
list(widths(4, 3)), sum(n for n in widths(1, 2)), search([1, -1, 2, 9]), search([1]), grown(1, []), grown(1, [2])
attempt(lambda: 1), attempt(lambda: [][0]), attempt(lambda: {}[1]), attempt(lambda: 1 // 0), attempt(lambda: int("z")), attempt(lambda: [1].index(2))
nested([])
t = Both.make(1); n = t.size; t.size = 1; n, t(1), t.order(), Both.half(5), isinstance(t, Right), issubclass(Left, Right), len(t), type(t).__name__
Right(1).own()
t = Base(1); n = t.first; t.size = 4; n, t.first, getattr(t, "lacking", 3), hasattr(t, "scale"), callable(t)
c = Wider(heads=4); c.total, c.more, Config.heads, Wider(2, [3]).total, dataclasses.replace(c, width=1).total, c == Wider(heads=4), c == Wider()
Kind.LARGE.value, Kind(1).name, Kind.BIG is Kind.LARGE, Kind.SMALL == 1, str(Kind.SMALL)
Kind["LARGE"].value
p = Point(1); r, c = p; p.column, p[-1], r, c, p._replace(row=3).row, p == (1, 7), Pair(1, right=2) + (3,), isinstance(p, tuple)
functools.reduce(operator.mul, (2, 3, 4)), functools.partial(divisible, by=4)(9), list(itertools.accumulate([1, 2, 3], operator.mul))
list(itertools.chain([1], (2,))), list(itertools.product((1, 2), repeat=2)), list(itertools.pairwise([1, 2, 3])), list(itertools.repeat(1, 2))
" p\\tq  r\\n".split(), "p,,q".split(","), "p q r".split(None, 1), "p.q.r".rsplit(".", 1), "p_q".partition("_"), "-".join("pq"), "pp".count("p")
"Conv2d".lower(), "relu".upper(), "zpz".strip("z"), " p ".lstrip(), "pqp".replace("p", "rr", 1), "Conv".find("n"), "-7".zfill(4), "pq" * 2
"layer1".startswith(("z", "la")), "pq".endswith("zpq"), "12".isdigit(), "hello"[1:-1], "p.q".removeprefix("p."), "B" < "c", "ell" in "hello"
f"conv{1 + 1}_{3:02d}", "%s%d" % ("p", 3), "{}-{n}".format(1, n=2.5), str(1e-5), str(100000.0), str(1e16), str((1,)), repr("p"), f"{True}{None}", str(0.0001)
"""


def test_answers_are_cpythons(cairn):
    assert_alike(cairn, CASES, PROGRAMS)
