"""Invented players, written out in the layouts of nflverse and sportsdataverse."""

import random
from collections import defaultdict
from io import BytesIO
from itertools import product

import polars as pl

NFL_STATISTICS = [
    *["completions", "attempts", "passing_yards", "passing_tds", "passing_interceptions"],
    *["carries", "rushing_yards", "rushing_tds", "receptions", "receiving_yards", "receiving_tds"],
    *["sack_fumbles", "rushing_fumbles", "receiving_fumbles"],
]


class Publishers:
    """Each method adds rows to one file. An unrelated lineman keeps the main files from empty."""

    def __init__(self):
        self.rows = defaultdict(list)
        self.teams = {}
        self.combine("Olaf Lineman", pos="OT")
        self.pick("Olaf Lineman", 250, position="T")
        self.player("Olaf Lineman", "lineman", position="OT")
        self.stats("lineman", 2020)

    def combine(self, name, season=2020, pos="WR", school="Ohio St.", pick=None, **more):
        blank = dict.fromkeys(["pfr_id", "cfb_id", "bench", "vertical", "broad_jump", "cone"])
        self.rows["combine.parquet"].append(
            blank
            | {"season": season, "player_name": name, "pos": pos, "school": school}
            | {"draft_year": pick and float(season), "draft_ovr": pick and float(pick)}
            | {"ht": "6-2", "wt": 205.0, "forty": 4.5, "shuttle": None}
            | more
        )

    def pick(self, name, pick, season=2020, position="WR", college="Ohio St.", **more):
        self.rows["draft_picks.csv"].append(
            dict.fromkeys(["gsis_id", "pfr_player_id", "cfb_player_id", "age"])
            | {"season": season, "round": min(7, 1 + (pick - 1) // 32), "pick": pick}
            | {"pfr_player_name": name, "position": position, "college": college}
            | more
        )

    def player(self, name, gsis_id, rookie_season=2020, position="WR", **more):
        self.rows["players.parquet"].append(
            dict.fromkeys(["pfr_id", "birth_date", "draft_year", "draft_pick"])
            | {"gsis_id": gsis_id, "display_name": name, "position": position}
            | {"college_name": "Ohio State", "rookie_season": rookie_season, "last_season": 2024}
            | more
        )

    def stats(self, gsis_id, season, games=10, **more):
        self.rows[f"stats_player_reg_{season}.csv"].append(
            {"player_id": gsis_id, "season": season, "recent_team": "GB", "games": games}
            | dict.fromkeys(NFL_STATISTICS, 0)
            | more
        )

    def snaps(self, name, pfr_id, season, weeks, game_type="REG", st_snaps=3.0):
        self.rows[f"snap_counts_{season}.parquet"] += [
            {"game_id": f"{season}_{week}", "season": season, "game_type": game_type, "week": week}
            | {"player": name, "pfr_player_id": pfr_id, "position": "WR", "team": "SEA"}
            | {"offense_snaps": 0.0, "defense_snaps": 0.0, "st_snaps": st_snaps}
            for week in weeks
        ]

    def box(self, name, athlete_id, season=2019, team="Ohio State Buckeyes", games=5, **line):
        """The same line in each of a team's first games: by default, four catches."""
        team_id = self.teams.setdefault(team, len(self.teams) + 1)
        line = line or {"category": "receiving", "receptions": "4", "receivingYards": "50"}
        if line["category"] == "receiving":
            line = {"receivingTouchdowns": "1"} | line
        first_game = 10_000 * season + 100 * team_id
        for game in range(games):
            where = {"season": season, "team_id": team_id, "game_id": first_game + game}
            who = {"athlete_id": athlete_id, "athlete_name": name}
            self.rows[f"player_box_{season}.parquet"].append(where | who | line)
            self.rows[f"team_box_{season}.parquet"].append(where | {"team_name": team})

    def files(self):
        return {
            name: encode(name, pl.DataFrame(rows, infer_schema_length=None))
            for name, rows in self.rows.items()
        }


def encode(name, frame):
    file = BytesIO()
    frame.write_csv(file) if name.endswith(".csv") else frame.write_parquet(file)
    return file.getvalue()


def receivers(classes, size=40):
    """Classes in which talent shows in college catches, in the draft and in the NFL.

    Each name begins with the player's rank in talent: Aa is the best of his class.
    """
    world, chance = Publishers(), random.Random(1)
    ranks = ["".join(letters).title() for letters in product("abcdefgh", repeat=2)][:size]
    for year, (rank, first) in product(classes, enumerate(ranks)):
        name, key, talent = f"{first} Of{year}", 100 * year + rank, 1 - rank / size
        world.combine(name, year, forty=round(chance.gauss(4.55, 0.08), 2))
        catches = max(1, round(8 * talent + chance.gauss(0, 0.7)))
        line = {"receptions": str(catches), "receivingYards": str(13 * catches)}
        world.box(name, key, year - 1, category="receiving", **line)
        if talent > 0.4:
            world.pick(name, 1 + 8 * rank, year, gsis_id=str(key))
            world.player(name, str(key), year)
            for season in range(year, min(year + 4, max(classes))):
                made = max(0, round(80 * talent**3 + chance.gauss(0, 8)))
                world.stats(str(key), season, 16, receptions=made, receiving_yards=12 * made)
    return world
