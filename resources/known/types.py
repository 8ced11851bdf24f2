FunctionType = type(lambda: None)


class SimpleNamespace:
    def __init__(self, **named: object) -> None:
        self.__dict__.update(named)

    def __contains__(self, name: str) -> bool:
        return name in self.__dict__
