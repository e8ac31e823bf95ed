"""Results as the tables of docs/performance.md."""


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_head(title: str, *headers: str) -> None:
    print(f"\n### {title}\n")
    print_row(*headers)
    print("|---" + "|--:" * (len(headers) - 1) + "|")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")
