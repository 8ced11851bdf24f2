import re
from pathlib import Path

import pytest

SOURCE = Path(__file__).parents[2]
SYSTEM = {
    "header": r"#\s*include <((sys|linux|bits)/.*|csignal|cerrno|(unistd|fcntl|signal|sched|errno|dirent|dlfcn|malloc"
    r"|pthread|poll|pwd|spawn|strings|termios|execinfo)\.h)>",
    "name": r"\b(O_[A-Z]+|errno|strverscmp|STD(IN|OUT|ERR)_FILENO|descriptor\(\))(?!\w)",
    "path": r'"/(proc|sys|dev)\b',
}


@pytest.mark.parametrize("kind", SYSTEM)
def test_only_the_platform_folder_speaks_to_the_system(kind):
    files = [file for top in ["core", "app", "widgets"] for file in (SOURCE / top).rglob("*")]
    names = {file.relative_to(SOURCE).as_posix() for file in files if file.suffix in (".h", ".cpp")}
    users = {name for name in names if re.search(SYSTEM[kind], (SOURCE / name).read_text())}
    inside = {name for name in users if name.startswith("core/platform/")}
    assert inside, "the pattern finds nothing even where it should"
    assert users - inside == set()
