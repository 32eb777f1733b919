"""Players' and schools' names, reduced until the publishers agree on them."""

import polars as pl

# The first word of a two-word nickname, as in Crimson Tide. Green is apart for Bowling Green.
_NICKNAME = (
    r"( (Big|Black|Blue|Crimson|Delta|Demon|Fightin[g']|Golden|Great|Horned|Mean|Mountain|Nittany"
    r"|Purple|Ragin'|Rainbow|Red|Runnin'|Scarlet|Sun|Tar|Thundering|Wolf|Yellow))*"
    r" (Green Wave|\S+)$"
)
_SHORTENED = {
    r" St\.": " State",
    r" Col\.$": " College",
    r"^East\. ": "Eastern ",
    r"^West\. ": "Western ",
    r"^SE ": "Southeast ",
    r"^NW ": "Northwest ",
    r" University$": "",
}
_SCHOOLS = {
    "Ala-Birmingham": "UAB",
    "Alabama-Birmingham": "UAB",
    "App State": "Appalachian State",
    "Brigham Young": "BYU",
    "Cal Poly-San Luis Obispo": "Cal Poly",
    "California-Davis": "UC Davis",
    "Central Connecticut State": "Central Connecticut",
    "Central Florida": "UCF",
    "Citadel": "The Citadel",
    "FIU": "Florida International",
    "Grambling": "Grambling State",
    "Hawai'i": "Hawaii",
    "La-Lafayette": "Louisiana",
    "La-Monroe": "Louisiana-Monroe",
    "Louisiana State": "LSU",
    "Louisiana-Lafayette": "Louisiana",
    "McNeese": "McNeese State",
    "Miami": "Miami (FL)",
    "Miami (Ohio)": "Miami (OH)",
    "Middle Tenn. State": "Middle Tennessee",
    "Middle Tennessee State": "Middle Tennessee",
    "Monmouth (NJ)": "Monmouth",
    "N.C. State": "North Carolina State",
    "NC State": "North Carolina State",
    "Nevada-Las Vegas": "UNLV",
    "Nicholls": "Nicholls State",
    "Northwestern State (LA)": "Northwestern State",
    "Ole Miss": "Mississippi",
    "Prairie View": "Prairie View A&M",
    "S.F. Austin": "Stephen F. Austin",
    "Sam Houston": "Sam Houston State",
    "San José State": "San Jose State",
    "Southeast Louisiana": "Southeastern Louisiana",
    "Southern California": "USC",
    "Southern Methodist": "SMU",
    "Southern Miss": "Southern Mississippi",
    "Tenn-Chattanooga": "Chattanooga",
    "Texas Christian": "TCU",
    "Texas-El Paso": "UTEP",
    "Texas-San Antonio": "UTSA",
    "UConn": "Connecticut",
    "UL Monroe": "Louisiana-Monroe",
    "UMass": "Massachusetts",
}


def school(name: pl.Expr) -> pl.Expr:
    """One spelling for each school: `Ohio St.` is `Ohio State`, and `Ole Miss` is `Mississippi`."""
    name = name.str.strip_chars()
    for short, full in _SHORTENED.items():
        name = name.str.replace(short, full)
    return name.replace({**_SCHOOLS, "": None})


def school_of_team(team: pl.Expr) -> pl.Expr:
    """`Alabama Crimson Tide` is `Alabama`."""
    return school(team.str.strip_chars().str.replace(_NICKNAME, ""))


def slug(name: pl.Expr) -> pl.Expr:
    """`D.J. O'Neal-Peña Jr.` is `dj-oneal-pena`."""
    return (
        name.str.normalize("NFKD")
        .str.to_lowercase()
        .str.replace_all(r"[\p{M}.'’]", "")
        .str.replace_all(r"\W+", "-")
        .str.strip_chars("-")
        .str.replace(r"-(jr|sr|ii|iii|iv|v)$", "")
    )


def name_keys(name: pl.Expr) -> list[pl.Expr]:
    """The columns to join people by: `full_name`, `surname` and `initial`."""
    return [
        slug(name).str.replace_all("-", "").alias("full_name"),
        slug(name).str.extract(r"([^-]+)$").alias("surname"),
        slug(name).str.head(1).alias("initial"),
    ]
