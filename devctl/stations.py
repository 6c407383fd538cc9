"""A starting point for naming TV stations. An owner edits their own copy."""

# Remote-control numbers of the terrestrial stations in Tokyo, under the names that people use.
TOKYO_STATIONS = {
    "NHK": 1, "NHK総合": 1,
    "Eテレ": 2, "NHK教育": 2, "ETV": 2,
    "日テレ": 4, "日本テレビ": 4, "Nippon TV": 4,
    "テレ朝": 5, "テレビ朝日": 5, "TV Asahi": 5,
    "TBS": 6,
    "テレ東": 7, "テレビ東京": 7, "TV Tokyo": 7,
    "フジ": 8, "フジテレビ": 8, "Fuji TV": 8,
    "TOKYO MX": 9, "MX": 9,
}  # fmt: skip
